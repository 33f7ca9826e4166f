package api_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// randomLife does the same random things to a server and to a paperShop.
type randomLife struct {
	*life
	paper    *paperShop
	rand     *rand.Rand
	buyers   []*Client
	vouchers []*paperVoucher
	counters []*paperCounter // the head, and then its branches
	clerks   []paperClerk
	firstDay string
	step     int
	outcomes map[string]int
}

func testSeed() uint64 {
	seed, err := strconv.ParseUint(os.Getenv("VOUCHERD_TEST_SEED"), 10, 64)
	if err != nil {
		return 1
	}
	return seed
}

// VOUCHERD_TEST_SEED tries another run. The dates are fixed, since terms name days of the week.
func TestRandomOperationsAgreeWithAModel(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	// Midnight comes soon, and the clocks change in the night after it.
	starts := []time.Time{time.Date(2025, time.March, 28, 23, 40, 0, 0, berlin), time.Date(2025, time.October, 24, 23, 40, 0, 0, berlin)}
	wanted := slices.Concat(commonOutcomes, rareOutcomes)
	if Stack() != "" { // the rules are the same there, and each request is slower
		starts, wanted = starts[:1], commonOutcomes
	}
	seed, outcomes, finished := testSeed(), map[string]int{}, 0
	for i, start := range starts {
		t.Run(start.Month().String(), func(t *testing.T) {
			newRandomLife(t, start, rand.New(rand.NewPCG(seed, uint64(i))), outcomes).run()
			finished++
		})
	}

	if t.Log(outcomes); seed != 1 || finished < len(starts) {
		return
	}
	for _, outcome := range wanted {
		assert.Positive(t, outcomes[outcome], "the run never came to %q", outcome)
	}
}

func newRandomLife(t *testing.T, start time.Time, random *rand.Rand, outcomes map[string]int) *randomLife {
	s := StartAt(t, start, func(c *config.Config) { c.Zone = start.Location() })
	r := &randomLife{life: &life{Server: s, t: t, shop: s.NewShop()}, rand: random, buyers: s.Users(4), outcomes: outcomes}
	r.paper = &paperShop{now: s.Clock.Now, balances: map[*Client]int64{}, days: map[string]*paperDay{}}
	r.firstDay = r.today()
	r.openCounters()
	return r
}

func (r *randomLife) run() {
	r.playOpening()
	operations := []func(){
		r.buy, r.buy, r.buy, r.buy, r.edit, r.topUp, r.buyerMove, r.buyerMove, r.buyerMove, r.gatewayPays, r.settle,
		r.atCounter, r.atCounter, r.atCounter, r.atCounter, r.wait,
	}
	for r.step = range 600 {
		if r.step%25 == 0 {
			r.publishAny()
		}
		if r.step%150 == 140 {
			r.pass(24 * time.Hour)
		} else {
			anyOf(r, operations...)()
		}
		r.pass(0)
		if r.step%40 == 39 {
			r.compareState()
			r.compareStatement()
		}
	}
}

func anyOf[T any](r *randomLife, choices ...T) T { return choices[r.rand.IntN(len(choices))] }

// recent prefers the newest, since old vouchers and orders have little life left.
func recent[T any](r *randomLife, items []T) T { return anyOf(r, items[max(0, len(items)-4):]...) }

// anOrder is mostly one that can still move.
func (r *randomLife) anOrder() *paperOrder {
	live := slices.DeleteFunc(slices.Clone(r.paper.orders), func(o *paperOrder) bool {
		return o.status > isRedeemed || o.status == isRedeemed && r.Clock.Now().Sub(o.used) > 15*time.Minute
	})
	if len(live) == 0 || r.rand.IntN(5) == 0 {
		return recent(r, r.paper.orders)
	}
	return recent(r, live)
}

func (r *randomLife) expect(operation, want string, reply *Reply) {
	r.t.Helper()
	require.Equal(r.t, want, reply.Code, "step %d at %v: %s", r.step, r.Clock.Now(), reply)
	r.outcomes[strings.TrimSpace(operation+" "+want)]++
}

func (r *randomLife) cameTo(outcome string, did bool) {
	if did {
		r.outcomes[outcome]++
	}
}

func (r *randomLife) buy() {
	buyer, v := anyOf(r, r.buyers...), recent(r, r.vouchers)
	if r.rand.IntN(3) == 0 {
		o := r.anOrder()
		buyer, v = o.buyer, o.voucher
	}
	unit := 0
	if v.flash {
		unit = anyOf(r, 1, 1+r.rand.IntN(max(1, v.limit)), 1+r.rand.IntN(mostUnits+1))
	}
	r.buyUnit(buyer, v, unit)
}

func (r *randomLife) buyUnit(buyer *Client, v *paperVoucher, unit int) {
	var reply *Reply
	switch {
	case !v.flash:
		reply = buyer.Post(M{"voucherId": v.id}, "/voucher-order")
	case unit == 1 && anyOf(r, true, false):
		reply = buyer.Buy(v.id)
	default:
		reply = buyer.BuyUnit(v.id, unit)
	}
	held, limit := len(r.paper.held(buyer, v)), max(1, v.limit)
	want, o := r.paper.buy(buyer, v, unit)
	if closed := r.paper.closed(v); want == "limit_reached" && held == 0 && closed != "" && reply.Code == closed {
		want = closed // the gate may answer first
	}
	switch r.expect("buy", want, reply); want {
	case "":
		o.id = reply.Text("")
		view := buyer.Get("/voucher-order/%s", o.id)
		o.code = view.Text("redeemCode")
		r.compareOrder(o, view)
		if o.obstacle(o.placed) != "" {
			r.preview(o, r.clerks[0])
		}
		r.cameTo("a further unit", held > 0)
	case "already_ordered":
		require.Equal(r.t, o.id, reply.Data, "step %d", r.step)
		r.cameTo("a unit held above the limit", unit > limit)
		r.cameTo("full under a limit lowered to 1", o.unit != unit)
	case "limit_reached":
		r.cameTo("full under a lowered limit", unit <= limit)
	}
}

func (r *randomLife) topUp() {
	buyer, amount := anyOf(r, r.buyers...), anyOf[int64](r, 2500, 8000, -8000)
	r.expect("top-up", r.paper.topUp(buyer, amount),
		r.shop.Owner.With("Idempotency-Key", strconv.Itoa(r.step)).Post(M{"phone": buyer.Phone, "amount": amount}, "/shop/%d/top-up", r.shop.ID))
}

func (r *randomLife) buyerMove() {
	o, move := r.anOrder(), anyOf(r, "pay", "pay", "cancel", "refund", "refund")
	onPaper := map[string]func(*paperOrder) string{"pay": r.paper.pay, "cancel": r.paper.cancel, "refund": r.paper.refund}[move]
	reply := o.buyer.Post(nil, "/voucher-order/%s/%s", o.id, move)
	if o.price == 0 {
		move = "free " + move
	}
	if r.expect(move, onPaper(o), reply); reply.Success {
		r.compareOrder(o, reply)
	}
}

func (r *randomLife) gatewayPays() {
	o := r.anOrder()
	d := paperDebt{order: o, transaction: fmt.Sprint("T", r.step), amount: o.price + anyOf[int64](r, 0, 0, 0, 1), payType: anyOf(r, byAlipay, byWeChat)}
	r.paper.gatewayPaid(d)
	for range anyOf(r, 1, 2) {
		r.expect("notify", "", r.notify("paid", o.id, d.transaction, M{"amount": d.amount, "payType": d.payType}))
	}
}

func (r *randomLife) settle() {
	if len(r.paper.owed) < 3 { // some debts stay, to be compared
		return
	}
	i := r.rand.IntN(len(r.paper.owed))
	d := r.paper.owed[i]
	r.paper.sent(i)
	if anyOf(r, true, false) {
		r.expect("settle", "", r.notify("refunded", d.order.id, d.transaction, M{"amount": d.amount, "payType": d.payType}))
	} else {
		r.expect("settle", "", r.markSent(r.Int(r.t, "SELECT id FROM tb_payment WHERE transaction_id = ?", d.transaction)))
	}
}

// wait moves by whole ticks, and so often lands exactly on a deadline. At times it goes to where an order's fate turns, or just short of that.
func (r *randomLife) wait() {
	o, now := r.anOrder(), r.Clock.Now()
	turn := anyOf(r, o.useBy, o.nextChange(now), o.nextChange(now))
	if left := turn.Sub(now); left > 0 && left < 16*time.Hour && anyOf(r, true, false) {
		r.pass(left - anyOf(r, 0, 0, paperTick))
	} else {
		r.pass(anyOf(r, paperTick, paperTick, 2*paperTick))
	}
}

// pass sweeps at least once in each day, even one of 23 hours.
func (r *randomLife) pass(d time.Duration) {
	const stride = 12 * time.Hour
	r.Clock.Advance(min(d, stride))
	r.overrideTooLate()
	r.after(0)
	for _, o := range r.paper.sweep() {
		byDays := o.useBy.Format(paperClock) == "00:00"
		r.cameTo("valid days ran out", o.validDays > 0 && byDays)
		r.cameTo("useBy came before the valid days' end", o.validDays > 0 && !byDays)
		r.cameTo("free order expired", o.price == 0)
	}
	if d > 0 {
		r.previewEdges()
	}
	if d > stride {
		r.pass(d - stride)
	}
}
