package main

var (
	oneVoucher     = yardstick{"hot", "one hot voucher"}
	emptyGin       = yardstick{"empty", "an empty Gin handler"}
	oneTransaction = "one INCR and one transaction per order"
)

// sections are the tables that a run prints, with the target of each row.
var sections = []section{
	{"A sale", []row{
		{title: "a whole sale: paid orders, over 100 shops", figure: "whole", unit: "/s", beside: oneVoucher},
		{title: "p99 of its four steps together", figure: "whole p99", unit: " ms"},
		{title: "committed orders, one hot voucher", figure: "hot", unit: "/s", beside: emptyGin, target: atLeast(0.33)},
		{title: "the same", figure: "hot", unit: "/s", beside: yardstick{"baseline", oneTransaction}},
		{title: "p99 of those purchases", figure: "hot p99", unit: " ms", beside: yardstick{"baseline p99", oneTransaction}},
		{title: "one buyer at a time, median", figure: "lone", unit: " ms", beside: yardstick{"lone-baseline", oneTransaction}, target: atMost(2)},
		{title: "the server's peak memory over all rounds", figure: "memory empty", unit: " MiB", target: under(150)},
	}},
	{"Each step alone", []row{
		{title: "purchases over 100 shops' sales", figure: "many", unit: "/s", beside: oneVoucher, target: atLeast(0.6).toward(0.8)},
		{title: "p99 of those purchases", figure: "many p99", unit: " ms"},
		{title: "opening an order, first look", figure: "look", unit: "/s", beside: oneVoucher, target: atLeast(0.5).toward(1)},
		{title: "opening it again", figure: "look-again", unit: "/s", beside: oneVoucher, target: atLeast(0.5).toward(1)},
		{title: "paying from the balance", figure: "pay", unit: "/s", beside: oneVoucher, target: atLeast(0.25).toward(0.4)},
		{title: "paying by notification", figure: "notify", unit: "/s", beside: oneVoucher, target: atLeast(0.25).toward(0.4)},
		{title: "cancelling, on one voucher", figure: "cancel", unit: "/s", beside: oneVoucher, target: atLeast(0.25).toward(0.4)},
		{title: "an ordinary purchase", figure: "ordinary", unit: "/s", beside: oneVoucher, target: atLeast(0.4).toward(0.6)},
		{title: "logging in", figure: "login", unit: "/s", beside: oneVoucher, target: atLeast(0.4).toward(0.6)},
		{title: "a first purchase with a day-old token", figure: "old-token", unit: "/s", beside: yardstick{"fresh-token", "a fresh token"}, target: atLeast(0.9).toward(1)},
		{title: "sold-out answers", figure: "sold-out", unit: "/s", beside: emptyGin, target: atLeast(0.6).toward(0.75)},
	}},
	{"The embedded stores", []row{
		{title: "first purchases with day-old tokens", figure: "embedded", unit: "/s", beside: yardstick{"old-token", "MySQL and Redis"}},
		{title: "the server's peak memory for those", figure: "memory embedded", unit: " MiB"},
	}},
	{"Reads and IDs", []row{
		{title: "`GET /shop/:id`", figure: "shop", unit: "/s", beside: emptyGin, target: atLeast(0.4)},
		{title: "`GET /voucher/list/:shopId`, 3 vouchers", figure: "list", unit: "/s", beside: emptyGin, target: atLeast(0.4)},
		{title: "`GET /shop/:id`, IDs that do not exist", figure: "missing", unit: "/s", beside: emptyGin},
		{title: "SQL statements for 1,000 shop reads", figure: "shop sql"},
		{title: "SQL statements for 1,000 list reads", figure: "list sql"},
		{title: "SQL statements for 1,000 missing IDs", figure: "missing sql"},
		{title: "winners retrying", figure: "retry", unit: "/s", beside: emptyGin},
		{title: "nearby shops among the many, median", figure: "nearby", unit: " ms"},
		{title: "name search that reads them all, median", figure: "name", unit: " ms"},
		{title: "order IDs, 300 goroutines × 100", figure: "ids", unit: "/s", beside: yardstick{"incr", "one INCR per ID"}, target: atLeast(15)},
	}},
	{"A large order table", []row{
		{title: "orders with the large table", figure: "large", unit: "/s", beside: yardstick{"hot", "an empty table"}, target: atLeast(0.8)},
		{title: "an order on disk, with its indexes", figure: "bytes", unit: " bytes"},
		{title: "CSV export of a million orders", figure: "export", unit: " s"},
		{title: "the server's peak memory for that", figure: "export memory", unit: " MiB"},
		{title: "import of a million orders, half of them paid", figure: "import", unit: " s"},
		{title: "its peak memory", figure: "import memory", unit: " MiB"},
	}},
}
