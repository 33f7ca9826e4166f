package main

import (
	"log"
	"time"

	"github.com/voucherd/voucherd/pkg/idworker"
)

const (
	// fillStep is the rows of one past sale. Its buyers must differ, so there must be at least as many.
	fillStep = 10_000
	// pastVouchers starts the past sales' IDs far above those that the run will make.
	pastVouchers = 1_000_000
	million      = 1_000_000
)

// fill writes a past straight into SQL: sold-out sales, a million orders to a shop and
// spread over all the buyers, and shops spread over a city of 40 by 40 km.
func (s *site) fill() {
	log.Printf("writing %d orders and %d shops", s.history, s.shops)
	s.exec("CREATE TABLE numbers (n BIGINT PRIMARY KEY)")
	s.exec(`INSERT INTO numbers WITH RECURSIVE h (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM h WHERE n < 99)
		SELECT a.n * 100 + b.n FROM h a, h b`)
	sales := s.history / fillStep
	for i := range sales {
		voucher, shop := pastVouchers+i, s.shopIDs[i*fillStep/million%saleShops]
		at := time.Now().UTC().Add(time.Duration(i-sales)*time.Hour - 48*time.Hour)
		when := "'" + at.Format(time.DateTime) + "'"
		s.exec(`INSERT INTO tb_voucher (id, shop_id, title, pay_value, actual_value, type, status, create_time, update_time)
			VALUES (%d, %d, '100元代金券', 8000, 10000, 1, 2, %[3]s, %[3]s)`, voucher, shop, when)
		s.exec("INSERT INTO tb_seckill_voucher VALUES (%d, %d, 0, %d, %[4]s, %[4]s)", voucher, shop, fillStep, when)
		s.exec(`INSERT INTO tb_voucher_order (id, shop_id, user_id, voucher_id, title, pay_value, actual_value, status, live, create_time, update_time)
			SELECT %d + n, %d, 2 + (%d + n) * 7919 %% %d, %d, '100元代金券', 8000, 10000, 1, 1, %[6]s, %[6]s FROM numbers ORDER BY n`,
			idworker.Floor(at), shop, i*fillStep, s.buyers, voucher, when)
	}
	for first := 0; first < s.shops; first += fillStep {
		s.exec(`INSERT INTO tb_shop (name, type_id, address, x, y, score, comments, create_time, update_time)
			SELECT CONCAT(ELT(1 + n %% 4, '面馆', '火锅', 'Coffee House', '茶餐厅'), ' No. ', %d + n), 1 + n %% 10, '1 Bench Road',
				119.94 + RAND(%[1]d + 1) * 0.42, 30.12 + RAND(%[1]d + 7777777) * 0.36, n %% 51, n %% 997, NOW(), NOW() FROM numbers`, first)
	}
	s.exec("ANALYZE TABLE tb_voucher_order, tb_shop")
	bytes := s.count("SELECT data_length + index_length FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'tb_voucher_order'")
	s.figures.add("bytes", float64(bytes)/float64(s.history))
	s.awaitFlush()
}

// awaitFlush lets MySQL write out the filling's pages, which would otherwise slow the first cases.
func (s *site) awaitFlush() {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		var name string
		var dirty int
		check(s.sql.QueryRowContext(s.ctx, "SHOW GLOBAL STATUS LIKE 'Innodb_buffer_pool_pages_dirty'").Scan(&name, &dirty))
		if dirty < 2000 {
			return
		}
	}
}
