package main

import (
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/voucherd/voucherd/pkg/idworker"
)

const (
	million = 1_000_000
	// saleSize is the orders of one past sale.
	saleSize = 1000
	// pastDays is how long every shop's past is, so that a larger shop has more in each day.
	pastDays = 60
	// rareEvery is how many past sales there are for each order that is still paid and unused.
	rareEvery = 5
)

// The shops of the grown site, by their place in shopIDs. Sales run at the first.
const (
	smallShop = iota
	middleShop
	bigShop
)

// fill gives a new site what its kind starts with.
func (s *site) fill() {
	switch s.kind {
	case siteEmpty, siteNoRedis, siteEmbedded:
		s.renew()
	case siteBaseline:
		s.serveBaselines()
	case siteCity:
		s.fillShops()
	case siteGrown:
		s.fillPast(s.grown/100, s.grown/10, s.grown)
		s.renew()
	case siteLarge:
		var sizes []int
		for left := s.history; left > 0; left -= million {
			sizes = append(sizes, min(left, million))
		}
		s.fillPast(sizes...)
		s.renew()
		bytes := column[float64](s, "SELECT data_length + index_length FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'tb_voucher_order'")
		s.recordAs("bytes", bytes[0]/float64(s.history))
	}
}

// withNumbers runs work with a table of the numbers below saleSize, from which MySQL makes rows faster than it parses them.
func (s *site) withNumbers(work func()) {
	s.exec("CREATE TABLE numbers (n BIGINT PRIMARY KEY)")
	s.insert("INSERT INTO numbers VALUES %s", saleSize, strconv.Itoa)
	work()
	s.exec("DROP TABLE numbers")
	if s.kind != siteEmbedded {
		s.exec("ANALYZE TABLE tb_voucher_order, tb_order_event, tb_voucher, tb_seckill_voucher, tb_shop")
		s.awaitFlush()
	}
	s.restart() // as if the rows had always been there
}

// fillShops spreads shops over a city of 40 by 40 km.
func (s *site) fillShops() {
	log.Printf("writing %d shops", s.shops)
	s.withNumbers(func() {
		for first := 0; first < s.shops; first += saleSize {
			s.exec(`INSERT INTO tb_shop (name, type_id, address, x, y, score, comments, create_time, update_time)
				SELECT CONCAT(ELT(1 + n %% 4, '面馆', '火锅', 'Coffee House', '茶餐厅'), ' No. ', %d + n), 1 + n %% 10, '1 Bench Road',
					119.94 + RAND(%[1]d + 1) * 0.42, 30.12 + RAND(%[1]d + 7777777) * 0.36, n %% 51, n %% 997, %[2]s, %[2]s FROM numbers`,
				first, s.literal(time.Now().Add(-day)))
		}
	})
}

// pastSale is a sale that has ended. Of its orders, 7 in 10 were paid and redeemed at the counter, 2 were cancelled
// and 1 is unpaid. In a rare sale, the first was paid through a gateway instead, and is unused.
type pastSale struct {
	id, shopID int64
	firstOrder int64
	when       string
	rare       bool
}

// status and payType are SQL for those of order n.
func (p pastSale) status() string {
	return fmt.Sprintf("CASE WHEN n = 0 AND %t THEN 2 WHEN n %% 10 < 7 THEN 3 WHEN n %% 10 < 9 THEN 4 ELSE 1 END", p.rare)
}

func (p pastSale) payType() string {
	return "CASE " + p.status() + " WHEN 2 THEN 2 WHEN 3 THEN 4 ELSE 0 END"
}

// fillPast gives the first shops so many orders each, in sales that ended at least two days ago.
func (s *site) fillPast(orders ...int) {
	log.Printf("writing shops of %v orders", orders)
	s.knownBuyers()
	var sales []pastSale
	id := column[int64](s, "SELECT COALESCE(MAX(id), 0) FROM tb_voucher_shop")[0]
	for shop, size := range orders {
		for i, count := 0, size/saleSize; i < count; i++ {
			id++
			at := time.Now().Add(-2*day - pastDays*day/time.Duration(count)*time.Duration(count-1-i))
			sales = append(sales, pastSale{id, s.shopIDs[shop], idworker.Floor(at) + id*saleSize, s.literal(at), i%rareEvery == 0})
		}
	}
	s.withNumbers(func() {
		awaitEvents := inBackground(func() { s.fillEvents(sales) })
		defer awaitEvents()
		s.fillVouchers(sales)
		s.fillOrders(sales)
	})
}

func (s *site) fillVouchers(sales []pastSale) {
	s.insert("INSERT INTO tb_voucher_shop (id, shop_id) VALUES %s", len(sales), func(i int) string {
		return fmt.Sprintf("%d, %d", sales[i].id, sales[i].shopID)
	})
	s.insert("INSERT INTO tb_voucher (id, shop_id, title, pay_value, actual_value, type, status, create_time, update_time) VALUES %s",
		len(sales), func(i int) string {
			return fmt.Sprintf("%d, %d, %s, 1, 2, %s, %[4]s", sales[i].id, sales[i].shopID, terms, sales[i].when)
		})
	s.insert("INSERT INTO tb_seckill_voucher (voucher_id, shop_id, stock, total, begin_time, end_time) VALUES %s", len(sales), func(i int) string {
		return fmt.Sprintf("%d, %d, %d, %d, %s, %[5]s", sales[i].id, sales[i].shopID, saleSize*2/10, saleSize, sales[i].when)
	})
}

// fillOrders spreads the orders over all the buyers, whose IDs follow the admin's.
func (s *site) fillOrders(sales []pastSale) {
	for _, p := range sales {
		s.exec(`INSERT INTO tb_voucher_order (id, shop_id, user_id, voucher_id, title, pay_value, actual_value,
				status, pay_type, live, create_time, update_time, pay_time, use_time)
			SELECT %[1]d + n, %[2]d, 2 + (%[3]d * %[4]d + n) * 7919 %% %[5]d, %[3]d, %[6]s, %[7]s, %[8]s, CASE WHEN %[7]s < 4 THEN 1 END,
				%[9]s, %[9]s, CASE WHEN %[7]s IN (2, 3) THEN %[9]s END, CASE WHEN %[7]s = 3 THEN %[9]s END FROM numbers ORDER BY n`,
			p.firstOrder, p.shopID, p.id, saleSize, s.buyers, terms, p.status(), p.payType(), p.when)
	}
}

func (s *site) fillEvents(sales []pastSale) {
	for _, p := range sales {
		s.exec(`INSERT INTO tb_order_event (shop_id, order_id, move, from_status, to_status, pay_type, amount, actor_id, create_time)
			SELECT %[1]d, %[2]d + n, CASE %[3]s WHEN 2 THEN 'pay' WHEN 3 THEN 'redeem' ELSE 'cancel' END, 1, %[3]s, %[4]s, %[5]d, 1, %[6]s
			FROM numbers WHERE %[3]s > 1 ORDER BY n`, p.shopID, p.firstOrder, p.status(), p.payType(), price, p.when)
		if p.rare {
			s.exec(`INSERT INTO tb_payment (shop_id, order_id, pay_type, transaction_id, amount, applied, status, create_time)
				VALUES (%d, %d, 2, 'T-%[2]d', %d, 1, 1, %s)`, p.shopID, p.firstOrder, price, p.when)
		}
	}
}

// awaitFlush lets MySQL write out the filling's pages, which would otherwise slow the first cases.
func (s *site) awaitFlush() {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Second / 2) {
		if s.mysqlStatus("Innodb_buffer_pool_pages_dirty") < 2000 {
			return
		}
	}
}
