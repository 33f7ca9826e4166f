//go:build linux

package faults_test

import (
	"context"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/e2e/standin/paycore"
)

// market is a sale whose buyers pay at the gateways' stand-ins.
type market struct {
	*rig
	gateways *harness.Gateways
	tills    [2]till
	sale     *sale
	stories  sync.WaitGroup
	silenced sync.Map // of the orders whose notifications are lost
}

// step is a point between two of a story's steps, at which the instance dies.
type step struct {
	name     string
	story    story
	silenced bool
	write    string     // it dies at the COMMIT of a transaction that has this statement,
	call     paycore.Op // or at this call to the gateway
}

// Each of these is a kill before it takes effect, and another one after.
var steps = []step{
	{name: "storing the checkout", story: paysAndIsRefunded, write: "INSERT INTO tb_checkout"},
	{name: "opening it", story: paysAndIsRefunded, call: paycore.OpOpen},
	{name: "booking a notification", story: paysAndIsRefunded, write: "INSERT INTO tb_payment"},
	{name: "a query", story: paysAndComesBack, silenced: true, call: paycore.OpQuery},
	{name: "booking its answer", story: paysAndComesBack, silenced: true, write: "INSERT INTO tb_payment"},
	{name: "cancelling", story: givesUp, write: "'cancel'"},
	{name: "closing", story: givesUp, call: paycore.OpClose},
	{name: "owing a refund", story: paysAndIsRefunded, write: "UPDATE tb_payment FORCE"},
	{name: "sending it", story: paysAndIsRefunded, call: paycore.OpRefund},
	{name: "booking that it has gone back", story: paysAndIsRefunded, write: "'refund_sent'"},
}

// The stories run side by side, and so do their waits for a dead instance's leases. That is why this is one test.
func TestMoneyAgreesWithTheGatewaysToTheFenWhateverIsKilled(t *testing.T) {
	m := newMarket(t)
	ctx, cancel := context.WithTimeout(t.Context(), 4*longWait)
	defer m.stories.Wait()
	defer cancel()

	m.killInstance(m.instances[1]) // so that it is known which instance takes each step
	for _, s := range steps {
		for _, at := range m.tills {
			for _, moment := range []paycore.Moment{paycore.Before, paycore.After} {
				m.killAt(ctx, s, at, moment)
			}
		}
	}
	m.start(m.instances[1])
	m.letACrowdPay(ctx)
	m.stories.Wait()

	m.await("the books to agree", func() bool {
		return maps.Equal(m.gateways.Ledger(), harness.GatewayBooks(t, m.SQL)) && m.Int(t, "SELECT COUNT(*) FROM tb_payment WHERE status = 2") == 0
	})
	m.judgeTrades()
}

func newMarket(t *testing.T) *market {
	g := harness.StartGateways(t)
	m := &market{rig: newRigOn(t, useStack(t, "mysql"), g.Env()...), gateways: g, tills: [2]till{{g.WeChat.Gateway, 3}, {g.Alipay.Gateway, 2}}}
	m.sale = m.newSale(1000, nil)
	turn := 0
	g.Route(func() string {
		turn++
		return m.instances[turn%len(m.instances)].process.Load().URL
	})
	for _, at := range m.tills {
		at.ServeTodaysBill(true)
		at.SetNotificationRule(func(trade paycore.Trade) paycore.Fate {
			order, _, _ := strings.Cut(trade.Number, "_")
			_, lost := m.silenced.Load(order)
			return paycore.Fate{Lose: lost}
		})
	}
	return m
}

func (m *market) newPayer(ctx context.Context) *payer {
	p := &payer{rig: m.rig, ctx: ctx, buyer: m.sale.newBuyer()}
	p.buy(m.sale)
	return p
}

// tell runs a story in the background.
func (m *market) tell(name string, p *payer, tell story, at till) {
	other := m.tills[0]
	if at == other {
		other = m.tills[1]
	}
	m.stories.Go(func() {
		tell(p, at, other)
		assert.NoError(m.t, p.err, "%s at %s", name, at.Name())
	})
}

// killAt starts a story, and returns when the first instance has died in it and is back.
func (m *market) killAt(ctx context.Context, s step, at till, moment paycore.Moment) {
	in, p, killed := m.instances[0], m.newPayer(ctx), make(chan struct{})
	require.NoError(m.t, p.err)
	if s.silenced {
		m.silenced.Store(p.order, nil)
	}
	kill := sync.OnceFunc(func() {
		m.killInstance(in)
		close(killed)
	})
	isTheCall := func(call paycore.Call) bool { return call.Op == s.call && strings.HasPrefix(call.Number, p.order) }
	switch {
	case s.write != "":
		in.sql.onNext(s.write+"[^;]*"+p.order+"|"+p.order+"[^;]*"+s.write, func(w *wire) {
			if moment == paycore.After {
				w.onCommitted(kill)
			} else {
				w.drop()
				kill()
			}
		})
	case moment == paycore.Before:
		at.SetCallRule(func(call paycore.Call) paycore.Fault {
			if isTheCall(call) {
				kill()
			}
			return paycore.Fault{LoseRequest: isTheCall(call)}
		})
	default:
		at.SetHook(func(call paycore.Call, now paycore.Moment) {
			if isTheCall(call) && now == paycore.After {
				kill()
			}
		})
	}
	name := "a kill " + string(moment) + " " + s.name
	m.tell(name, p, s.story, at)
	m.awaitClosed(name+" at "+at.Name(), killed)
	at.SetCallRule(nil)
	at.SetHook(nil)
	m.start(in)
}

// letACrowdPay has both instances work, and die in turn, while the gateways lose, delay, repeat and reorder.
func (m *market) letACrowdPay(ctx context.Context) {
	const payers, perKill, share = 72, 24, 0.25
	stories := []story{paysAndIsRefunded, paysAndComesBack, givesUp, paysTwice, paysAsItIsCancelled, paysTooLittle}
	for seed, at := range m.tills {
		at.SetNotificationRule(paycore.RandomFates(uint64(seed), 2*share, time.Second))
		at.SetCallRule(paycore.RandomFaults(uint64(seed), share, 300*time.Millisecond))
		defer at.SetCallRule(nil)
	}
	for i := range payers {
		m.tell("the crowd", m.newPayer(ctx), stories[i%len(stories)], m.tills[i/len(stories)%len(m.tills)])
		if in := m.instances[i/perKill%len(m.instances)]; i%perKill == perKill/2 {
			m.killInstance(in)
			m.start(in)
		}
		pause(ctx, briskPace)
	}
}

// judgeTrades checks that each paid order has kept its price, and no other order anything. Then it asks the server's own checks too.
func (m *market) judgeTrades() {
	kept, want := map[string]int64{}, map[string]int64{}
	for _, at := range m.tills {
		for _, trade := range at.Trades() {
			assert.LessOrEqual(m.t, len(trade.Refunds), 1, trade.Number)
			if order, _, _ := strings.Cut(trade.Number, "_"); trade.State == paycore.Paid && trade.Refunded != trade.Amount {
				kept[order] += trade.Amount - trade.Refunded
			}
		}
	}
	for _, order := range harness.Column[string](m.t, m.SQL, "SELECT id FROM tb_voucher_order WHERE status = 2") {
		want[order] = m.sale.price
	}
	require.NotEmpty(m.t, want)
	assert.Equal(m.t, want, kept)

	day := m.tills[0].Trades()[0].PaidAt.Format(time.DateOnly)
	for _, command := range [][]string{{"audit"}, {"reconcile", day}} {
		result := harness.Run(m.t, append(m.gateways.Env(), m.Settings...), command...)
		assert.Zero(m.t, result.Exit, "%s%s", result.Stdout, result.Stderr)
		m.t.Log(result.Stdout)
	}
}
