package main

import "slices"

var (
	oneVoucher     = yardstick{"hot", "one hot voucher"}
	emptyGin       = yardstick{"empty", "an empty Gin handler"}
	tenth          = "a tenth of its orders and vouchers"
	withRedis      = "with Redis"
	oneTransaction = "one INCR and one transaction per order"
)

// sameCost is a ratio that the noise in two short waits can explain.
const sameCost = 1.5

func grownRows(report, title string, t target) []row {
	big, middle := "growth big "+report, "growth middle "+report
	return []row{
		{title: title + ", in the big shop", figure: big, unit: " ms", beside: yardstick{middle, tenth}, target: t},
		{title: "its first call", figure: big + " first", unit: " ms", beside: yardstick{middle + " first", tenth}},
	}
}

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
	{"Steps together", []row{
		{title: "7,500 order pages poll: another shop's buyers lost", figure: "polling lost", unit: "%", target: under(1)},
		{title: "polls that failed", figure: "polling polls", unit: "%"},
		{title: "`/readyz` checks that failed", figure: "polling unready", unit: "%", target: none},
		{title: "the server's peak memory", figure: "polling memory", unit: " MiB", target: under(300)},
		{title: "a hot sale, beside 200 looks, 200 payments and 20 redemptions a second", figure: "mixed", unit: "/s", beside: yardstick{"mixed alone", "alone"}, target: atLeast(0.7)},
		{title: "of those others, refused", figure: "mixed others", unit: "%", target: none},
		{title: "100 cancellations a second on a running sale: the shop's notifications refused", figure: "returns notifications", unit: "%", target: none},
		{title: "its redemptions refused", figure: "returns redemptions", unit: "%", target: none},
		{title: "the cancellations refused", figure: "returns cancellations", unit: "%"},
		{title: "4,000 logins at one moment: never logged in", figure: "login-burst failed", unit: "%", target: none},
		{title: "had to send their code again", figure: "login-burst again", unit: "%"},
		{title: "the longest wait", figure: "login-burst longest", unit: " ms"},
		{title: "1,000 sales, 5,000 connections: orders", figure: "thousand", unit: "/s"},
		{title: "`order_pending`, of those who were not told `busy`", figure: "thousand pending", unit: "%", target: under(1)},
		{title: "the server's peak memory", figure: "thousand memory", unit: " MiB"},
		{title: "2,000 connections pay at once", figure: "pay-crowd", unit: "/s", beside: yardstick{"pay-crowd peak", "the best of 256 and 1,000"}, target: atLeast(0.8)},
		{title: "3,000 buyers start to pay at WeChat Pay's stand-in", figure: "checkouts", unit: "/s"},
		{title: "a hot sale, while their open checkouts are queried", figure: "checkouts sale", unit: "/s", beside: yardstick{"checkouts alone", "alone"}},
		{title: "8 status searches in the big shop: another shop's slowest statement", figure: "searches", unit: " ms", target: under(1000)},
		{title: "its median statement before them", figure: "searches alone", unit: " ms"},
		{title: "30 such searches, each abandoned after 150 ms: they run on for", figure: "abandoned", unit: " ms", target: under(1000)},
		{title: "another shop's sale right after them", figure: "abandoned sale", unit: "/s", beside: yardstick{"abandoned alone", "before them"}},
	}},
	{"A line", []row{
		{title: "entries to a draw", figure: "enter", unit: "/s", beside: oneVoucher, target: atLeast(0.5)},
		{title: "joins of a waiting list", figure: "join", unit: "/s", beside: oneVoucher},
		{title: "looks at a place in the long line", figure: "place", unit: "/s", beside: oneVoucher},
		{title: "sold-out answers, while 100 units a second go to the line", figure: "line-sold-out", unit: "/s", beside: yardstick{"sold-out", "with no line"}},
		{title: "a hot sale with `maxCancels`", figure: "max-cancels", unit: "/s", beside: yardstick{"hot", "without"}},
		{title: "the large draw, from the close to the last order", figure: "draw", unit: " s", target: atMost(60)},
		{title: "the server's peak memory", figure: "draw memory", unit: " MiB", target: under(300)},
	}},
	{"Without Redis", []row{
		{title: "committed orders, one hot voucher", figure: "no-redis", unit: "/s", beside: yardstick{"hot", withRedis}, target: atLeast(0.6)},
		{title: "p99 of those purchases", figure: "no-redis p99", unit: " ms", beside: yardstick{"hot p99", withRedis}},
		{title: "sold-out answers", figure: "no-redis-sold-out", unit: "/s", beside: yardstick{"sold-out", withRedis}},
		{title: "SQL statements for 1,000 of them", figure: "no-redis-sold-out sql"},
		{title: "another shop's sale beside that crowd", figure: "no-redis-sold-out sale", unit: "/s", beside: yardstick{"no-redis-sold-out alone", "alone"}},
	}},
	{"Growth in one shop", slices.Concat(
		grownRows("statement", "the statement", atMost(sameCost)),
		grownRows("search", "order search, first page", atMost(2)),
		grownRows("status", "search by a status that few have", atMost(2)),
		grownRows("vouchers", "the staff's voucher list", atMost(2)),
	)},
	{"The embedded stores", []row{
		{title: "CPU at rest after a crowd of 100,000", figure: "idle", unit: " cores", target: atMost(0.02)},
		{title: "the write-ahead log's peak, with reports during a sale", figure: "wal peak", unit: " MiB"},
		{title: "its size 3 s later", figure: "wal", unit: " MiB", target: atMost(10)},
		{title: "first purchases with day-old tokens", figure: "embedded", unit: "/s", beside: yardstick{"old-token", "MySQL and Redis"}},
		{title: "the server's peak memory for those", figure: "memory embedded", unit: " MiB"},
	}},
	{"Reads and IDs", []row{
		{title: "`GET /shop/:id`", figure: "shop", unit: "/s", beside: emptyGin, target: atLeast(0.4)},
		{title: "`GET /voucher/list/:shopId`, 3 vouchers", figure: "list", unit: "/s", beside: emptyGin, target: atLeast(0.4)},
		{title: "`GET /voucher/deals`, a page of 3", figure: "deals", unit: "/s", beside: yardstick{"list", "a shop's list of 3"}, target: atLeast(0.8)},
		{title: "`GET /voucher/:id`", figure: "voucher", unit: "/s", beside: emptyGin},
		{title: "`GET /shop/:id`, IDs that do not exist", figure: "missing", unit: "/s", beside: emptyGin},
		{title: "SQL statements for 1,000 shop reads", figure: "shop sql"},
		{title: "SQL statements for 1,000 list reads", figure: "list sql"},
		{title: "SQL statements for 1,000 reads of deals", figure: "deals sql"},
		{title: "SQL statements for 1,000 reads of a voucher", figure: "voucher sql"},
		{title: "SQL statements for 1,000 missing IDs", figure: "missing sql"},
		{title: "winners retrying", figure: "retry", unit: "/s", beside: emptyGin},
		{title: "nearby shops among the many, median", figure: "nearby", unit: " ms"},
		{title: "name search that reads them all, median", figure: "name", unit: " ms"},
		{title: "order IDs, 300 goroutines × 100", figure: "ids", unit: "/s", beside: yardstick{"incr", "one INCR per ID"}, target: atLeast(15)},
	}},
	{"A large order table", []row{
		{title: "orders with the large table", figure: "large", unit: "/s", beside: yardstick{"hot", "an empty table"}, target: atLeast(0.8)},
		{title: "an order on disk, with its indexes", figure: "bytes", unit: " bytes"},
		{title: "CSV export of its orders, up to a million", figure: "export", unit: " s"},
		{title: "the server's peak memory for that", figure: "export memory", unit: " MiB"},
		{title: "import of as many, half of them paid", figure: "import", unit: " s"},
		{title: "its peak memory", figure: "import memory", unit: " MiB"},
	}},
}
