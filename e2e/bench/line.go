package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// The cases here are those of a waiting list, and of maxCancels. draw.go has those of a draw.

// saleWith publishes a running flash sale as its owner would, since a draw gets its seed that way.
func (s *site) saleWith(stock int, name string, value any) vouchers {
	id := s.post("/voucher/seckill", map[string]any{
		"shopId": s.shopIDs[0], "title": "100元代金券", "payValue": price, "actualValue": 10000, "stock": stock, "payWithin": 3600,
		"beginTime": time.Now().Add(-time.Hour), "endTime": time.Now().Add(day), name: value,
	})
	return vouchers{{id, s.shopIDs[0], fmt.Sprint("/voucher-order/seckill/", id)}}
}

// soldOutList is a sale with a waiting list, whose units these buyers hold.
func (s *site) soldOutList(holders []buyer) wins {
	return s.win(s.saleWith(len(holders), "waitlist", true), holders)
}

// entries is the FROM and WHERE of a query for those who have joined the sale's line.
func (v voucher) entries() string { return fmt.Sprint("FROM tb_line_entry WHERE voucher_id = ", v.id) }

// atLine has each buyer send one request about their place. proof is what the reply must show of their row.
func atLine(method string, sale voucher, buyers []buyer, column string, proof func(reply) string) load {
	path := fmt.Sprintf("/voucher/%d/line", sale.id)
	return load{visitors: len(buyers), proofs: "SELECT CONCAT(user_id, ' ', " + column + ") " + sale.entries(), visit: func(c *conn, i int) outcome {
		r := c.call(request{method: method, path: path, token: buyers[i].token})
		return outcome{r.code, strconv.FormatInt(buyers[i].id, 10) + " " + proof(r)}
	}}
}

// joining is for a waiting list that has served nobody, and that nobody leaves.
func joining(sale voucher, buyers []buyer) load {
	return atLine("PUT", sale, buyers, "place + 1", reply.position)
}

func (r reply) position() string {
	_, after, _ := bytes.Cut(r.body, []byte(`"position":`))
	return string(after[:len(after)-len(bytes.TrimLeft(after, "0123456789"))])
}

func joins(b *build) {
	s := b.site(siteEmpty)
	buyers := s.cachedBuyers()
	s.recordRate(joining(s.soldOutList(buyers[:1]).sales[0], buyers[1:]))
}

// soldOutBesideLine has racers try a sale whose orders keep being cancelled. Each unit must go to the front of its line.
func soldOutBesideLine(b *build) {
	const returnsPerSecond = 100
	s := b.site(siteEmpty)
	units, buyers := returnsPerSecond*s.seconds, s.cachedBuyers()
	held, waiters, racers := s.soldOutList(buyers[:units]), buyers[units:][:crowd/2], buyers[units+crowd/2:]
	sale := held.sales[0]
	s.drive(s.addr, joining(sale, waiters).lasting(answerWithin))

	r := s.measureTogether(refused(sale, racers, "sold_out"), cancelling(held).paced(returnsPerSecond))
	s.record("", r[0].rate())
	s.record("wrong", r[0].wrongPercent())

	s.awaitNoStock(sale, 10*time.Second)
	served := column[int64](s, "SELECT user_id "+held.sales.orders()+" ORDER BY user_id")
	served = slices.DeleteFunc(served, func(id int64) bool {
		return slices.ContainsFunc(held.orders, func(o order) bool { return o.buyer.id == id })
	})
	front := column[int64](s, fmt.Sprintf("SELECT user_id %s ORDER BY place LIMIT %d", sale.entries(), len(served)))
	if slices.Sort(front); len(served) < max(1, r[1].right) || !slices.Equal(served, front) {
		check(fmt.Errorf("%d units came back, and the %d new orders are not those of the front", r[1].right, len(served)))
	}
}

// awaitNoStock waits for a line to take every unit.
func (s *site) awaitNoStock(sale voucher, within time.Duration) {
	query := fmt.Sprint("SELECT stock FROM tb_seckill_voucher WHERE voucher_id = ", sale.id)
	for deadline := time.Now().Add(within); column[int](s, query)[0] > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			check(fmt.Errorf("the line has not taken every unit after %v", within))
		}
	}
}

// sellingWithMaxCancels is a hot sale, after which one more buyer shows that the limit was in force.
func sellingWithMaxCancels(b *build) {
	s := b.site(siteEmpty)
	sale, buyers := s.saleWith(s.buyers, "maxCancels", 1), s.cachedBuyers()
	s.recordRate(buying(sale, buyers[1:]))

	s.drive(s.addr, cancelling(s.win(sale, buyers[:1])).over(1))
	again := refused(sale[0], buyers[:1], "too_many_cancels")
	if again.visitors = 1; s.drive(s.addr, again.over(1))[0].right == 0 {
		check(errors.New("a buyer who had cancelled was not refused for it"))
	}
}
