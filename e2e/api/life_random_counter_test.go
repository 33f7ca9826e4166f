package api_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// openCounters gives the shop two branches. The clerks are each shop's cashier and then an owner, the head's first.
func (r *randomLife) openCounters() {
	head := &paperCounter{id: r.shop.ID, name: "Test shop", head: true}
	r.counters, r.clerks = []*paperCounter{head}, []paperClerk{{r.shop.Cashier, head, false}, {r.shop.Owner, head, true}}
	for i := range 2 {
		name := fmt.Sprint("Branch ", i+1)
		shop := r.shop.NewBranch(name)
		branch := &paperCounter{id: shop.ID, name: name}
		r.counters = append(r.counters, branch)
		r.clerks = append(r.clerks, paperClerk{shop.Cashier, branch, false}, paperClerk{anyOf(r, shop.Owner, r.shop.Owner), branch, true})
	}
}

func (r *randomLife) atCounter() {
	o, by := r.anOrder(), anyOf(r, r.clerks...)
	switch undo := anyOf(r, o.status == isRedeemed, o.status == isRedeemed, o.status == isRedeemed, true, false, false); {
	case r.rand.IntN(6) == 0:
		r.preview(o, by)
	case undo:
		r.undo(o, by)
	default:
		r.redeem(o, by, anyOf(r, true, true, false), anyOf(r, by.owner, false, false, r.rand.IntN(4) == 0))
		if o.status == isRedeemed && r.rand.IntN(4) == 0 {
			r.undo(o, anyOf(r, by, anyOf(r, r.clerks...)))
		}
	}
}

// present names the order by its ID at times, where that is allowed. It always does at a counter
// that cannot see the order, since a code would count as a wrong guess there.
func (r *randomLife) present(o *paperOrder, by paperClerk, route string, body M) *Reply {
	if !by.sees(o) || (o.price == 0 || o.status == isUnpaid) && anyOf(r, true, false) {
		body["orderId"] = o.id
	} else {
		body["code"] = o.code
	}
	return by.Post(body, "/shop/%d/%s", by.at.id, route)
}

func (r *randomLife) redeem(o *paperOrder, by paperClerk, collected, override bool) {
	now := r.Clock.Now()
	obstacle := o.obstacle(now)
	body := M{"collected": collected, "override": override}
	reply := r.present(o, by, "redeem", body)
	r.expect("redeem", r.paper.redeem(o, by, collected, override), reply)
	edited := (obstacle == "") != (o.voucher.obstacle(now) == "")
	switch reply.Code {
	case "":
		r.compareOrder(o, reply)
		event := r.compareLastEvent(o, "redeem")
		if !override || obstacle != "" { // an override that was not needed may go unrecorded
			require.Equal(r.t, unlessZero(override), event["override"], "step %d", r.step)
		}
		r.outcomes["redeemed at "+by.at.name]++
		r.cameTo("override", obstacle != "")
		r.cameTo("redeemed under terms since edited", edited && !override)
		r.cameTo("free order redeemed by ID", o.price == 0 && body["orderId"] != nil)
		r.cameTo("redeemed after midnight in yesterday's hours",
			!override && o.hours != nil && !slices.ContainsFunc(o.hours, func(h paperHours) bool { return h.coverFromToday(now) }))
	case "not_usable_now":
		r.compareNotUsable(o, reply, "")
		r.outcomes[obstacle]++
		r.cameTo("refused under terms since edited", edited)
		r.cameTo("unpaid and not usable", o.status == isUnpaid && !collected)
	}
}

// overrideTooLate has the owner try an order that has just expired, most likely before the server has swept it.
func (r *randomLife) overrideTooLate() {
	if i := slices.IndexFunc(r.paper.orders, r.paper.overdue); i >= 0 {
		body := M{"code": r.paper.orders[i].code, "collected": true, "override": true}
		r.expect("late override", "wrong_state", r.shop.Owner.Post(body, "/shop/%d/redeem", r.shop.ID))
	}
}

func (r *randomLife) undo(o *paperOrder, by paperClerk) {
	reply := r.present(o, by, "redeem/undo", M{})
	r.expect("undo", r.paper.undo(o, by), reply)
	r.cameTo("not undone at another counter", reply.Code == "wrong_state" && r.paper.undoable(o))
	if reply.Success {
		r.compareOrder(o, reply)
		r.compareLastEvent(o, "undo")
		r.cameTo("undone at a branch", !by.at.head)
		r.cameTo("undone by the head's owner", by.at != o.usedAt)
		r.cameTo("free order undone", o.price == 0)
	}
}

func (r *randomLife) preview(o *paperOrder, by paperClerk) {
	ticket := r.present(o, by, "redeem/preview", M{})
	if !by.sees(o) {
		r.expect("preview", "not_found", ticket)
		return
	}
	r.expect("preview", "", ticket)
	r.compareOrder(o, ticket)
	waiting, blocked := o.status <= isPaid, o.obstacle(r.Clock.Now()) != ""
	want := M{"redeemable": waiting && !blocked, "notUsable": waiting && blocked, "undoUntil": r.paper.undoable(o) && by.mayUndo(o), "redeemedAt": nil}
	if o.status == isRedeemed && o.usedAt != by.at {
		want["redeemedAt"] = o.usedAt.name
	}
	require.Equal(r.t, want, M{
		"redeemable": ticket.At("redeemable"), "notUsable": ticket.At("notUsable") != nil,
		"undoUntil": ticket.At("undoUntil") != nil, "redeemedAt": ticket.At("redeemedAt"),
	}, "step %d at %v: %s", r.step, r.Clock.Now(), ticket)
	if waiting && blocked {
		r.compareNotUsable(o, ticket, "notUsable.")
	}
}

// previewEdges looks at each order whose terms have changed their answer at this very moment.
func (r *randomLife) previewEdges() {
	now := r.Clock.Now()
	for _, o := range r.paper.orders {
		if was, is := o.obstacle(now.Add(-paperTick)), o.obstacle(now); o.status <= isPaid && was != is {
			r.preview(o, r.clerks[0])
			r.cameTo("hours began just now", was == "outside_hours" && is == "")
			r.cameTo("hours ended just now", was == "" && is == "outside_hours")
		}
	}
}

func (r *randomLife) compareNotUsable(o *paperOrder, reply *Reply, path string) {
	now := r.Clock.Now()
	next, told := o.atBest().nextUse(now), time.Time{}
	if reply.At(path+"next") != nil {
		told = reply.Time(path + "next")
	}
	require.Equal(r.t, []any{o.obstacle(now), paperTime(next)}, []any{reply.At(path + "reason"), paperTime(told)},
		"step %d at %v, under %+v", r.step, now, o.paperTerms)
	r.cameTo("never usable again", next.IsZero())
	if _, change := now.ZoneBounds(); o.hours != nil {
		r.cameTo("hours begin as the clocks change", next.Equal(change))
		r.cameTo("hours begin after the clocks change", next.After(change) && next.Day() == change.Day())
	}
}

// compareLastEvent checks that a redemption, or its undoing, names the branch that redeemed. It returns that event.
func (r *randomLife) compareLastEvent(o *paperOrder, move string) M {
	events := r.shop.Owner.Get("/voucher-order/%s", o.id).OK().At("events").([]any)
	// The server's own sweep may have come since an undo.
	events = slices.DeleteFunc(events, func(e any) bool { return e.(M)["move"] == "expire" })
	last, want := events[len(events)-1].(M), []any{move, nil, nil}
	if !o.usedAt.head {
		want = []any{move, float64(o.usedAt.id), o.usedAt.name}
	}
	require.Equal(r.t, want, []any{last["move"], last["branchId"], last["branchName"]}, "step %d", r.step)
	return last
}
