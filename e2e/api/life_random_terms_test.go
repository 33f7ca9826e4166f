package api_test

import (
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"time"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// mostUnits is the highest limit that a random sale has.
const mostUnits = 3

// termDraws each pick one term anew. Their times are near, so that they begin and end within a run.
var termDraws = []func(r *randomLife, terms *paperTerms){
	func(r *randomLife, terms *paperTerms) { terms.price = anyOf[int64](r, 0, 100, 2500, 8000) },
	func(r *randomLife, terms *paperTerms) { terms.payWithin = anyOf(r, 0, 5*time.Minute, 15*time.Minute) },
	func(r *randomLife, terms *paperTerms) {
		terms.useBy = r.soon(0, 0, 20*time.Minute, 12*time.Hour, 60*time.Hour)
	},
	func(r *randomLife, terms *paperTerms) {
		terms.useFrom = r.soon(0, 0, 0, 0, 10*time.Minute, 3*time.Hour)
	},
	func(r *randomLife, terms *paperTerms) { terms.validDays = anyOf(r, 0, 1, 1, 2) },
	func(r *randomLife, terms *paperTerms) {
		terms.rules = anyOf(r, "", fmt.Sprint("Rules of step ", r.step))
	},
	func(r *randomLife, terms *paperTerms) { terms.allBranches = anyOf(r, true, true, true, false) },
	func(r *randomLife, terms *paperTerms) {
		terms.hours = anyOf(r, nil, nil, []paperHours{r.someHours()}, []paperHours{r.someHours(), r.someHours()})
	},
	func(r *randomLife, terms *paperTerms) {
		date := func(days int) string { return daysLater(r.Clock.Now(), days).Format(time.DateOnly) }
		terms.closedDates = anyOf(r, nil, nil, nil, []string{date(0)}, []string{date(1)}, []string{date(1), date(2)})
	},
}

// soon is the zero time for a wait of 0.
func (r *randomLife) soon(waits ...time.Duration) time.Time {
	if wait := anyOf(r, waits...); wait > 0 {
		return r.Clock.Now().Add(wait)
	}
	return time.Time{}
}

// someHours may start in the hour that the clocks skip or repeat, or last all day.
func (r *randomLife) someHours() paperHours {
	now := r.Clock.Now()
	clock := func(d time.Duration) string { return now.Add(d).Format(paperClock) }
	h := anyOf(r,
		paperHours{from: clock(-time.Hour), to: clock(20 * time.Minute)},
		paperHours{from: clock(15 * time.Minute), to: clock(2 * time.Hour)},
		paperHours{from: "23:55", to: clock(30 * time.Minute)},
		paperHours{from: "22:00", to: "02:30"},
		paperHours{from: "02:30", to: "14:00"},
		paperHours{from: "11:00", to: "00:00"},
		paperHours{from: "18:00", to: "18:00"},
	)
	for day := 1; day <= 7; day++ {
		if r.rand.IntN(3) > 0 || day == 7 && h.days == nil {
			h.days = append(h.days, day)
		}
	}
	return h
}

// usable reports whether someone who paid now could use the voucher.
func (r *randomLife) usable(terms paperTerms) bool {
	terms.useBy = terms.useByIfPaid(r.Clock.Now())
	return !terms.nextUse(r.Clock.Now()).IsZero()
}

// publishAny draws terms until they can be met. On the way, those that never could must be refused.
func (r *randomLife) publishAny() {
	for {
		v := &paperVoucher{stock: anyOf[int64](r, 2, 4, 6), flash: r.rand.IntN(3) > 0}
		for _, draw := range termDraws {
			draw(r, &v.paperTerms)
		}
		if v.flash {
			v.limit = anyOf(r, 0, 2, mostUnits, mostUnits)
		}
		if r.usable(v.paperTerms) {
			r.publish(v, "")
			return
		}
		if opens := r.Clock.Now().Add(-time.Hour); v.nextUse(opens).IsZero() {
			r.publish(v, "invalid")
		}
	}
}

func (r *randomLife) publish(v *paperVoucher, want string) {
	body, path := M{"shopId": r.shop.ID, "title": "Voucher", "actualValue": 10000}, "/voucher"
	if v.flash {
		body, path = r.shop.SaleBody(int(v.stock)), "/voucher/seckill"
	}
	maps.Copy(body, v.json())
	maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil })
	reply := r.shop.Owner.Post(body, path)
	if r.expect("publish", want, reply); reply.Success {
		v.id, r.vouchers = reply.Int(""), append(r.vouchers, v)
	}
}

// edit changes some terms of a voucher that has an order. If the limit changes, that order's buyer tries for units just before and after.
func (r *randomLife) edit() {
	o := r.anOrder()
	v, terms := o.voucher, o.voucher.paperTerms
	if v.flash && anyOf(r, true, false) {
		terms.limit = anyOf(r, slices.DeleteFunc([]int{0, 2, mostUnits}, func(limit int) bool { return limit == v.limit })...)
	} else {
		for range 3 {
			anyOf(r, termDraws...)(r, &terms)
		}
	}
	if reflect.DeepEqual(terms, v.paperTerms) || !r.usable(terms) {
		return
	}
	oldLimit := v.limit
	if terms.limit < v.limit { // the highest units, so that lower ones may be free under the new limit
		for unit := v.limit; unit > v.limit-max(1, terms.limit); unit-- {
			r.buyUnit(o.buyer, v, unit)
		}
	}
	r.change(v, terms)
	if v.limit != oldLimit {
		for _, unit := range r.rand.Perm(mostUnits)[1:] {
			r.buyUnit(o.buyer, v, 1+unit)
		}
	}
}

// change sends only the terms that differ, with null for one that goes.
func (r *randomLife) change(v *paperVoucher, terms paperTerms) {
	changes, before := terms.json(), v.json()
	maps.DeleteFunc(changes, func(field string, value any) bool { return reflect.DeepEqual(value, before[field]) })
	r.expect("edit", "", r.shop.Owner.Do(http.MethodPatch, changes, "/voucher/%d", v.id))
	r.cameTo("limit raised", max(1, terms.limit) > max(1, v.limit))
	r.cameTo("limit lowered", max(1, terms.limit) < max(1, v.limit))
	v.paperTerms = terms
}
