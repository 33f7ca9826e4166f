package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
)

// What a case starts from is written straight into SQL. That is quick, and the same for a slow build as for a fast one.

const (
	price = 8000
	// terms are the title, pay_value and actual_value of every voucher and order.
	terms = "'100元代金券', 8000, 10000"
)

type voucher struct {
	id, shopID int64
	buyPath    string // of a flash sale
}

// vouchers are taken in turn: visitor i goes to of(i).
type vouchers []voucher

func (vs vouchers) of(visitor int) voucher { return vs[visitor%len(vs)] }

// orders is the FROM and WHERE of a query for their orders.
func (vs vouchers) orders() string {
	ids := make([]string, len(vs))
	for i, v := range vs {
		ids[i] = strconv.FormatInt(v.id, 10)
	}
	return "FROM tb_voucher_order WHERE voucher_id IN (" + strings.Join(ids, ",") + ")"
}

// orderIDs is a query for those of their orders that have the status.
func (vs vouchers) orderIDs(status model.OrderStatus) string {
	return fmt.Sprintf("SELECT id %s AND status = %d", vs.orders(), status)
}

// publish lists count vouchers, at one shop after another.
func (s *site) publish(count int, kind int64) vouchers {
	last := column[int64](s, "SELECT COALESCE(MAX(id), 0) FROM tb_voucher_shop")[0]
	vs, now := make(vouchers, count), s.literal(time.Now())
	for i := range vs {
		id := last + 1 + int64(i)
		vs[i] = voucher{id, s.shopIDs[i%saleShops], fmt.Sprint("/voucher-order/seckill/", id)}
	}
	s.insert("INSERT INTO tb_voucher_shop (id, shop_id) VALUES %s", count, func(i int) string {
		return fmt.Sprintf("%d, %d", vs[i].id, vs[i].shopID)
	})
	s.insert(`INSERT INTO tb_voucher (id, shop_id, title, pay_value, actual_value, sub_title, rules, type, status, create_time, update_time)
		VALUES %s`, count, func(i int) string {
		return fmt.Sprintf("%d, %d, %s, '周一至周五均可使用', '全场通用\n无需预约\n仅限堂食', %d, 1, %s, %[5]s", vs[i].id, vs[i].shopID, terms, kind, now)
	})
	return vs
}

// salesOf publishes running flash sales with so many units each.
func (s *site) salesOf(count, stock int) vouchers {
	vs := s.publish(count, model.VoucherSeckill)
	begin, end := s.literal(time.Now().Add(-time.Hour)), s.literal(time.Now().Add(24*time.Hour))
	s.insert("INSERT INTO tb_seckill_voucher (voucher_id, shop_id, stock, total, begin_time, end_time) VALUES %s", count, func(i int) string {
		return fmt.Sprintf("%d, %d, %d, %[3]d, %s, %s", vs[i].id, vs[i].shopID, stock, begin, end)
	})
	return vs
}

// sales publishes running flash sales that cannot sell out.
func (s *site) sales(count int) vouchers { return s.salesOf(count, s.buyers) }

type order struct {
	id         int64
	buyer      buyer
	path, code string
}

// wins is the orders that some buyers hold of some sales.
type wins struct {
	sales  vouchers
	orders []order
}

// win gives each buyer an unpaid order of one of the sales.
func (s *site) win(sales vouchers, buyers []buyer) wins {
	w, now, taken := wins{sales, make([]order, len(buyers))}, time.Now(), map[int64]int{}
	for i, b := range buyers {
		s.planted++
		// The server's own sequences are far higher, so the IDs cannot clash.
		id := idworker.Floor(now) + int64(s.planted)
		w.orders[i] = order{id, b, fmt.Sprint("/voucher-order/", id), fmt.Sprintf("%012d", int64(s.planted)*618_033_988_749%1e12)}
		taken[sales.of(i).id]++
	}
	when := s.literal(now)
	s.insert(`INSERT INTO tb_voucher_order (id, shop_id, user_id, voucher_id, title, pay_value, actual_value, status, live, create_time, update_time)
		VALUES %s`, len(buyers), func(i int) string {
		return fmt.Sprintf("%d, %d, %d, %d, %s, 1, 1, %s, %[6]s", w.orders[i].id, sales.of(i).shopID, buyers[i].id, sales.of(i).id, terms, when)
	})
	var units strings.Builder
	for id, n := range taken {
		fmt.Fprintf(&units, " WHEN %d THEN %d", id, n)
	}
	s.exec("UPDATE tb_seckill_voucher SET stock = stock - CASE voucher_id%s ELSE 0 END", units.String())
	return w
}

// opened gives the orders the redeem codes that their buyers' first look would have.
func (s *site) opened(w wins) wins {
	s.insert("INSERT INTO tb_redeem_code (order_id, shop_id, code) VALUES %s", len(w.orders), func(i int) string {
		return fmt.Sprintf("%d, %d, '%s'", w.orders[i].id, w.sales.of(i).shopID, w.orders[i].code)
	})
	return w
}

// fund tops up each buyer's balance with the price of their sale, at its shop.
func (s *site) fund(sales vouchers, buyers []buyer) {
	s.insert("INSERT INTO tb_balance (shop_id, user_id, amount) VALUES %s ON DUPLICATE KEY UPDATE amount = amount + VALUES(amount)",
		len(buyers), func(i int) string { return fmt.Sprintf("%d, %d, %d", sales.of(i).shopID, buyers[i].id, price) })
	s.insert(fmt.Sprintf(`INSERT INTO tb_balance_entry (shop_id, user_id, kind, amount, balance, order_id, actor_id, create_time)
		SELECT shop_id, user_id, 'top_up', %d, amount, 0, 1, UTC_TIMESTAMP(3) FROM tb_balance WHERE (shop_id, user_id) IN (%%s)`, price),
		len(buyers), func(i int) string { return fmt.Sprintf("%d, %d", sales.of(i).shopID, buyers[i].id) })
}

// funded is win for buyers whose balances cover their orders.
func (s *site) funded(sales vouchers, buyers []buyer) wins {
	await := inBackground(func() { s.fund(sales, buyers) })
	defer await()
	return s.win(sales, buyers)
}
