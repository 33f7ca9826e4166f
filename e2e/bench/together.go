package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/voucherd/voucherd/model"
)

// The cases here mix steps, or bring more than the server can take. Each has a new process, and so a peak memory of its own.

// longTime is for loads under which queues need time to fill.
func (b *bench) longTime() time.Duration { return 2 * b.caseTime() }

// pollEvery is how often an order's page asks while it is in view, before it backs off.
const pollEvery = 3 * time.Second

// polling has one sale's winners keep their order's page open, while another shop sells.
func polling(b *build) {
	const pages, buyersPerSecond = 7500, 200
	s := b.site(siteEmpty)
	s.renew()
	buyers, sales, lasts := s.returningBuyers(day), s.sales(2), 3*s.caseTime()
	won := s.opened(s.win(sales[:1], buyers[:pages]))
	balance := fmt.Sprintf("/shop/%d/balance?size=1", sales[0].shopID)
	polls := load{visitors: endless, perSecond: int(pages * time.Second / pollEvery), connections: pages, visit: func(c *conn, i int) outcome {
		o := won.orders[i%pages]
		if r := c.call(o.look()); r.code != codeOK {
			return outcome{code: r.code}
		}
		return outcome{code: c.call(request{method: "GET", path: balance, token: o.buyer.token}).code}
	}}
	r := s.measureTogether(
		buying(sales[1:], buyers[pages:]).paced(buyersPerSecond).lasting(lasts),
		polls.lasting(lasts),
		reading("", "/readyz").paced(5).lasting(lasts))
	s.record("lost", r[0].wrongPercent())
	s.record("polls", r[1].wrongPercent())
	s.record("unready", r[2].wrongPercent())
	s.record("memory", s.peakMiB())
}

// runningSale is a hot sale whose earlier winners can be asked for.
type runningSale struct {
	*site
	sale vouchers
	left []buyer // who hold no order of it
}

func (s *site) runningSale() *runningSale { return &runningSale{s, s.sales(1), s.cachedBuyers()} }

// winners are enough for a case at that pace. They have opened their orders, and can pay for them.
func (r *runningSale) winners(perSecond int) wins {
	count := perSecond * r.seconds
	buyers := r.left[:count]
	r.left = r.left[count:]
	return r.opened(r.funded(r.sale, buyers))
}

// mixedSale runs a hot sale alone, beside what its winners do next, and alone again. That is noisy, so it is done twice.
func mixedSale(b *build) {
	s := b.site(siteEmpty)
	s.renew()
	alone := func() float64 { return s.measure(buying(s.sales(1), s.cachedBuyers())).rate() }
	before, refused, asked := alone(), 0, 0
	for range 2 {
		hot := s.runningSale()
		looks, payments, redemptions := hot.winners(200), hot.winners(200), hot.winners(20)
		r := s.measureTogether(buying(hot.sale, hot.left),
			looking(looks).paced(200), paying(payments).paced(200), redeeming(redemptions, s.admin).paced(20))
		for _, other := range r[1:] {
			refused, asked = refused+other.visits()-other.right, asked+other.visits()
		}
		after := alone()
		s.record("", r[0].rate())
		s.record("alone", (before+after)/2)
		before = after
	}
	s.record("others", percent(refused, asked))
}

// returnsDuringSale cancels orders of a hot sale, which needs its stock row, while the shop takes money for others.
func returnsDuringSale(b *build) {
	s := b.site(siteEmpty)
	s.renew()
	hot := s.runningSale()
	cancelled, paid, redeemed := hot.winners(100), hot.winners(100), hot.winners(20)
	r := s.measureTogether(buying(hot.sale, hot.left),
		cancelling(cancelled).paced(100), notifying(paid).paced(100), redeeming(redeemed, s.admin).paced(20))
	s.record("cancellations", r[1].wrongPercent())
	s.record("notifications", r[2].wrongPercent())
	s.record("redemptions", r[3].wrongPercent())
}

// codeLockedOut is the outcome of a login whose code was used up by an attempt that failed.
const codeLockedOut = "locked_out"

// loginBurst has a crowd send their codes at one moment. Whoever hears busy sends the same code again a second later.
func loginBurst(b *build) {
	const logins, tries = 4000, 8
	s := b.site(siteEmpty)
	s.renew()
	buyers := s.halfStrangers(logins)
	s.sendCodes(buyers)
	var repeated atomic.Int64
	l := loggingIn(buyers).over(logins).lasting(answerWithin)
	once := l.visit
	l.visit = func(c *conn, i int) outcome {
		end := once(c, i)
		if end.code != codeBusy {
			return end
		}
		repeated.Add(1)
		for try := 1; end.code == codeBusy && try < tries; try++ {
			time.Sleep(time.Second)
			end = once(c, i)
		}
		if end.code == string(model.ErrInvalidCode.Code) {
			end.code = codeLockedOut
		}
		return end
	}
	r := s.measure(l)
	s.record("failed", r.wrongPercent())
	s.record("again", percent(int(repeated.Load()), logins))
	s.record("longest", r.waitMillis(1))
}

// thousandSales leaves busy out of the share of order_pending, since quick refusals could make any share small.
func thousandSales(b *build) {
	s := b.site(siteEmpty)
	s.renew()
	r := s.recordRate(buying(s.sales(1000), s.cachedBuyers()).over(5000).lasting(s.longTime()))
	s.record("pending", percent(r.wrong[codePending], r.visits()-r.wrong[codeBusy]))
	s.record("memory", s.peakMiB())
}

func payingCrowd(b *build) {
	s := b.site(siteEmpty)
	s.renew()
	payments := func(buyers []buyer) load { return paying(s.funded(s.sales(saleShops), buyers)) }
	peak := s.measure(payments(s.movers())).rate()
	// Refused buyers are soon replaced, so this takes more of them.
	s.recordRate(payments(s.cachedBuyers()[:s.enough(15_000)]).over(2000).lasting(s.longTime()))
	s.record("peak", max(peak, s.measure(payments(s.movers()).over(1000)).rate()))
}
