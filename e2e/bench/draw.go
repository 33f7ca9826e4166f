package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/e2e/faults/history"
)

const (
	// entriesPerUnit makes 10,000 winners of a million entries.
	entriesPerUnit = 100
	// drawWithin is well above a draw's target, so that a miss still has a figure.
	drawWithin = 5 * time.Minute
)

func drawEntries(b *build) {
	s := b.site(siteEmpty)
	sale := s.saleWith(s.buyers/entriesPerUnit, "mode", "draw")[0]
	s.recordRate(atLine("PUT", sale, s.cachedBuyers(), "ticket", func(r reply) string { return r.field("ticket") }))
}

// plantedDraw has -entries entries. Their buyers' IDs start at the known buyers', and the rest have no account.
func (s *site) plantedDraw(units int) voucher {
	log.Printf("writing %d entries", s.entries)
	sale := s.saleWith(units, "mode", "draw")[0]
	first := slices.MinFunc(s.knownBuyers(), func(a, b buyer) int { return int(a.id - b.id) }).id
	s.withNumbers(func() {
		for done := 0; done < s.entries; done += saleSize {
			s.exec(`INSERT INTO tb_line_entry (voucher_id, user_id, shop_id, ticket, place, order_id, create_time)
				SELECT %d, %d + n, %d, LEFT(MD5(%[2]d + n), 16), 0, 0, UTC_TIMESTAMP(3) FROM numbers WHERE n < %[4]d ORDER BY n`,
				sale.id, first+int64(done), sale.shopID, s.entries-done)
		}
		s.exec("UPDATE tb_seckill_voucher SET waiting = %d WHERE voucher_id = %d", s.entries, sale.id)
	})
	return sale
}

// closeDraw ends the entries, and returns how long after that every unit was an order.
func (s *site) closeDraw(sale voucher) time.Duration {
	closes := time.Now().Add(2 * time.Second).Truncate(time.Second)
	s.exec("UPDATE tb_seckill_voucher SET end_time = %s WHERE voucher_id = %d", s.literal(closes), sale.id)
	s.awaitNoStock(sale, drawWithin)
	return time.Since(closes)
}

// drawnBuyers checks the published lot as a buyer would, and against the stored entries. It returns their buyers in drawn order.
func (s *site) drawnBuyers(sale voucher) []int64 {
	url := fmt.Sprintf("http://%s/voucher/%d/draw", s.addr, sale.id)
	var shown struct{ Data history.Lot }
	check(json.Unmarshal(s.get(url), &shown))
	start := time.Now()
	tickets := strings.Fields(string(s.get(url + "/tickets")))
	log.Printf("  %-20s %d tickets came in %s", s.label(), len(tickets), time.Since(start).Round(time.Millisecond))
	check(shown.Data.Verify(tickets))

	owners := make(map[string]int64, s.entries)
	for _, row := range column[string](s, "SELECT CONCAT(ticket, ' ', user_id) "+sale.entries()) {
		ticket, id, _ := strings.Cut(row, " ")
		owners[ticket] = must(strconv.ParseInt(id, 10, 64))
	}
	buyers := make([]int64, len(tickets))
	for i, ticket := range tickets {
		buyers[i] = owners[ticket]
	}
	if len(tickets) != s.entries || slices.Contains(buyers, 0) {
		check(fmt.Errorf("the lot's %d tickets are not those of the %d entries", len(tickets), s.entries))
	}
	return buyers
}

// largeDraw runs in a new process, whose peak memory also covers one download of the tickets.
func largeDraw(b *build) {
	s := b.site(siteEmpty)
	units := s.entries / entriesPerUnit
	sale := s.plantedDraw(units)
	took := s.closeDraw(sale)
	winners := column[int64](s, "SELECT user_id "+vouchers{sale}.orders()+" ORDER BY user_id")
	if !slices.Equal(winners, slices.Sorted(slices.Values(s.drawnBuyers(sale)[:units]))) {
		check(errors.New("the orders are not those of the first tickets"))
	}
	s.record("", took.Seconds())
	s.record("memory", s.peakMiB())
}

// looksAtPlaces has buyers all along the line that a draw has left ask for their position, again and again.
func looksAtPlaces(b *build) {
	s := b.site(siteEmpty)
	sale := s.plantedDraw(1)
	s.closeDraw(sale)
	ranks := make(map[int64]int, s.entries) // the winner's is 0, so the others' are their positions
	for rank, id := range s.drawnBuyers(sale) {
		ranks[id] = rank
	}
	var tokens, positions []string
	for _, b := range s.cachedBuyers() {
		if ranks[b.id] > 0 {
			tokens, positions = append(tokens, b.token), append(positions, strconv.Itoa(ranks[b.id]))
		}
	}
	path := fmt.Sprintf("/voucher/%d/line", sale.id)
	s.recordRate(load{visitors: endless, visit: func(c *conn, i int) outcome {
		r := c.call(request{method: "GET", path: path, token: tokens[i%len(tokens)]})
		if r.code == codeOK && r.position() != positions[i%len(tokens)] {
			return outcome{code: "wrong_position"}
		}
		return outcome{code: r.code}
	}})
}
