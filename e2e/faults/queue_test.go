//go:build linux

package faults_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

const (
	// listUnits are few beside maxVisitors, so that most visitors wait.
	listUnits = 6
	// firstPlanted is the ID of the first entrant who has no account.
	firstPlanted = 1_000_000_000
)

// queues keeps a waiting list and a draw busy, each at a shop of its own. Their orders are cancelled, refunded and left to expire.
type queues struct {
	*crowd
	list, draw *sale
	// These send home the visitors who still wait.
	endList, endDraw context.CancelFunc
}

// newQueues returns when buyers wait at the list, and the draw has so many entries beside those of its visitors.
func newQueues(r *rig, drawUnits int64, planted, payWithin int) *queues {
	q := &queues{
		crowd: &crowd{rig: r},
		list:  r.newSale(listUnits, harness.M{"waitlist": true, "payWithin": 1}),
		draw:  r.newSale(drawUnits, harness.M{"mode": "draw", "payWithin": payWithin}),
	}
	q.draw.update(func(h *history.History) { h.Draw = &history.Draw{} })
	q.draw.plantEntries(planted)
	var open, listing, drawing context.Context
	open, q.closeDoors = context.WithCancel(r.t.Context())
	listing, q.endList = context.WithCancel(r.t.Context())
	drawing, q.endDraw = context.WithCancel(r.t.Context())
	r.t.Cleanup(q.visits.Wait)
	q.admit(open, []*sale{q.list}, briskPace, population/2, inTurn(listing, listPlans))
	q.admit(open, []*sale{q.draw}, easyPace, maxVisitors, inTurn(drawing, drawPlans))
	q.visits.Go(func() { // a script that polls for a unit
		for v := q.list.newVisit(); pause(open, easyPace); v = v.elsewhere() {
			v.with(v.buy(), v.cancel)
		}
	})
	q.visits.Go(func() {
		for turn := 0; pause(drawing, retryPause); turn++ {
			q.draw.seeLot(r.instances[turn%2])
		}
	})
	r.await("both lines to fill", func() bool {
		return q.list.history().Count(shown(history.Waiting)) >= 2*listUnits && q.draw.history().Count(shown(history.Drawing)) >= len(drawPlans)
	})
	return q
}

func inTurn(patience context.Context, plans []func(waiter)) func(visit) {
	return func(v visit) { plans[int(v.buyer.id)%len(plans)](waiter{v, patience}) }
}

func shown(state string) func(history.Try) bool {
	return func(try history.Try) bool { return try.Place.State == state }
}

// plantEntries stores more entries than a test has time for, and records each as if it had been acknowledged.
func (s *sale) plantEntries(n int) {
	now, rows, tries := time.Now(), make([]string, n), make([]history.Try, n)
	for i := range n {
		buyer, ticket := int64(firstPlanted+i), rand.Text()[:16]
		rows[i] = fmt.Sprintf("(%d,%d,%d,'%s',0,0,UTC_TIMESTAMP(3))", s.voucher, buyer, s.shop, ticket)
		tries[i] = history.Try{Action: history.Join, Buyer: buyer, Start: now, End: now, Code: history.OK, Place: history.Place{State: history.Drawing, Ticket: ticket}}
	}
	for some := range slices.Chunk(rows, 5000) {
		s.rig.Exec(s.rig.t, "INSERT INTO tb_line_entry (voucher_id, user_id, shop_id, ticket, place, order_id, create_time) VALUES "+strings.Join(some, ","))
	}
	s.rig.Exec(s.rig.t, "UPDATE tb_seckill_voucher SET waiting = ? WHERE voucher_id = ?", n, s.voucher)
	s.update(func(h *history.History) { h.Tries = append(h.Tries, tries...) })
}

func (s *sale) rowsIn(table string) int64 {
	return s.rig.Int(s.rig.t, "SELECT COUNT(*) FROM "+table+" WHERE voucher_id = ?", s.voucher)
}

// manage sends one of the owner's requests until it succeeds. It must be safe to repeat.
func (s *sale) manage(q request) {
	q.token = s.rig.admin
	s.rig.await("the owner's "+q.path, func() bool {
		reply, err := s.rig.send(s.rig.instances[0], q)
		require.True(s.rig.t, err != nil || reply.Success || reply.Code == "busy", "%+v", reply)
		return reply.Success
	})
}

// closeIn brings the end of a draw's entries forward.
func (s *sale) closeIn(d time.Duration) {
	closes := time.Now().Add(d).Truncate(time.Millisecond)
	s.manage(request{method: http.MethodPatch, path: fmt.Sprintf("/voucher/%d", s.voucher), body: harness.M{"endTime": closes}})
	s.update(func(h *history.History) { h.Draw.Closes = closes })
}

func (s *sale) restock(units int64) {
	s.manage(request{path: fmt.Sprintf("/voucher/%d/stock", s.voucher), header: http.Header{"Idempotency-Key": {rand.Text()}}, body: harness.M{"delta": units}})
	s.update(func(h *history.History) {
		h.Units, h.Restocks = h.Units+units, append(h.Restocks, history.Restock{Units: units, By: time.Now()})
	})
}

// seeLot records what an instance says of the draw, if it answers, and reports whether the draw is made.
func (s *sale) seeLot(in *instance) (drawn bool) {
	reply, err := s.rig.send(in, request{method: http.MethodGet, path: fmt.Sprintf("/voucher/%d/draw", s.voucher)})
	data, ok := reply.Data.(harness.M)
	if err != nil || !ok {
		return false
	}
	lot := history.Lot{Commitment: text(data["commitment"]), Seed: text(data["seed"]), Digest: text(data["digest"]), Seen: time.Now()}
	s.update(func(h *history.History) { h.Draw.Lots = append(h.Draw.Lots, lot) })
	return lot.Seed != ""
}

// seeTickets records the list that an instance gives, and reports whether it gave one.
func (s *sale) seeTickets(in *instance) bool {
	response, err := s.rig.client.Get(fmt.Sprintf("%s/voucher/%d/draw/tickets", in.process.Load().URL, s.voucher))
	if err != nil {
		return false
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		return false
	}
	s.update(func(h *history.History) { h.Draw.Lists = append(h.Draw.Lists, strings.Fields(string(body))) })
	return true
}

// finish is called once the stores are back and entries have closed. Racers try both sales while their lines take the units.
// Then the list gets a unit for each who still waits, each instance shows the lot, and the histories are judged.
func (q *queues) finish(back time.Time) {
	q.sellOut(back, q.instances[:]...)
	q.closeDoors()
	q.list.restock(maxVisitors)
	defer time.AfterFunc(history.Recovery+history.Patience, q.endList).Stop() // the checker then says why they were not served
	for _, in := range q.instances {
		q.await("the lot", func() bool { return q.draw.seeLot(in) && q.draw.seeTickets(in) })
	}
	q.endDraw()
	q.crowd.finish()
}
