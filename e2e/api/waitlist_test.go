package api_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// stands says where each buyer is: a position, a state, or the refusal's code.
func stands(sale int64, buyers ...*Client) (all []string) {
	for _, buyer := range buyers {
		switch r := buyer.Place(sale); {
		case !r.Success:
			all = append(all, r.Code)
		case r.Text("state") == "waiting":
			all = append(all, fmt.Sprint(r.Int("position")))
		default:
			all = append(all, r.Text("state"))
		}
	}
	return all
}

// queue has n new buyers join, one after another.
func (l *life) queue(sale int64, n int) []*Client {
	l.t.Helper()
	buyers := l.Users(n)
	for _, buyer := range buyers {
		buyer.Join(sale).OK()
	}
	return buyers
}

func (l *life) addUnits(sale int64, n int) {
	l.t.Helper()
	l.shop.Owner.Post(M{"delta": n}, "/voucher/%d/stock", sale).OK()
}

func wonBy(buyer *Client, sale int64) string { return buyer.Place(sale).OK().Text("orderId") }

func giveBack(buyer *Client, order, move string) {
	buyer.Post(nil, "/voucher-order/%s/%s", order, move).OK()
}

func TestEveryUnitThatComesBackGoesToTheFront(t *testing.T) {
	for name, prepare := range map[string]func(*life){"with Redis": func(*life) {}, "without": func(l *life) { l.LoseRedis() }} {
		t.Run(name, func(t *testing.T) {
			l := startLife(t)
			sale, racer := l.shop.Waitlist(1), l.User()
			prepare(l)
			racer.Join(sale).Refused("not_sold_out")
			assert.Zero(t, l.Metric(`voucherd_batch_size_count{stage="line_join"}`), "which would take the race's lock")
			first := l.win(sale)
			assert.Equal(t, first, l.buyer.Join(sale).Refused("already_ordered").Data)
			line := l.queue(sale, 5)
			assert.Equal(t, M{"state": "waiting", "position": 2.0}, line[1].Join(sale).OK().At(""), "a repeat keeps the place")
			assert.EqualValues(t, 5, l.shop.Cashier.Get("/voucher/%d/progress", sale).OK().Int("waiting"))
			freed := func(want ...string) {
				t.Helper()
				racer.Buy(sale).Refused("sold_out")
				l.moveLines()
				assert.Equal(t, want, stands(sale, line...))
			}

			l.after(time.Minute)
			l.move(first, "cancel").OK()
			freed("won", "1", "2", "3", "4")
			order := line[0].Get("/voucher-order/%s", wonBy(line[0], sale)).OK()
			assert.Equal(t, isUnpaid, order.Int("status"))
			assert.WithinDuration(t, l.Clock.Now().Add(15*time.Minute), order.Time("payBy"), 0)
			assert.Equal(t, order.Text("id"), line[0].Buy(sale).Refused("already_ordered").Data)

			l.after(15 * time.Minute)
			freed("won", "won", "1", "2", "3")

			l.shop.TopUp(line[1], Price)
			giveBack(line[1], wonBy(line[1], sale), "pay")
			giveBack(line[1], wonBy(line[1], sale), "refund")
			freed("won", "won", "won", "1", "2")

			l.addUnits(sale, 3)
			l.moveLines()
			assert.Equal(t, []string{"won", "won"}, stands(sale, line[3:]...))
			racer.Buy(sale).OK()
			assert.EqualValues(t, 7, l.Metric("voucherd_orders_placed_total"))
		})
	}
}

func TestNobodyTakesAUnitWhileOthersWait(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Waitlist(1)
	revived := l.win(sale)
	l.tell(revived, "paid T1")
	line := l.queue(sale, 1)
	l.edit(sale, M{"beginTime": l.Clock.Now().Add(time.Minute)}).OK() // which keeps the server's own job from serving the line yet

	l.tell(revived, "refunded T1, paid T2")

	assert.Equal(t, []int64{isRefunded, 1}, []int64{l.status(revived), l.Stock(sale)}, "a late payment cannot revive its order")
	l.Clock.Advance(time.Minute)
	l.moveLines()
	assert.Equal(t, []string{"won"}, stands(sale, line...))
}

func TestSoldOutCrowdStaysOffSQLWhileUnitsGoToALine(t *testing.T) {
	l := startLife(t)
	sale, racer := l.shop.Waitlist(1), l.User()
	line := append([]*Client{l.buyer}, l.Users(9)...)
	order := l.win(sale)
	for _, buyer := range line[1:] {
		buyer.Join(sale).OK()
	}
	commits := l.Metric(`voucherd_batch_size_sum{stage="commit"}`)

	for i := range 8 {
		giveBack(line[i], order, "cancel")
		racer.Buy(sale).Refused("sold_out")
		l.moveLines()
		racer.Buy(sale).Refused("sold_out")
		order = wonBy(line[i+1], sale)
	}

	assert.Less(t, l.Metric(`voucherd_batch_size_sum{stage="commit"}`)-commits, 8.0, "of 16; one goes on each time that the gate's count has run out")
}

func TestLineThatHasLostItsPageIsReportedAndCanBeLeft(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Waitlist(0)
	waiter := l.queue(sale, 1)[0]
	l.Exec(t, "UPDATE tb_line_page SET buyers = '[]' WHERE shop_id = ?", l.shop.ID)
	l.addUnits(sale, 1)

	assert.ErrorContains(t, l.App.LineServer.Serve(t.Context()), "1 wait, but no page has place 0")
	l.buyer.Buy(sale).Refused("sold_out")
	waiter.Leave(sale).OK()
	l.win(sale)
}

func TestPausedLineWaitsAndOneThatIsOverIsLost(t *testing.T) {
	l := startLife(t)
	ending, dropped := l.shop.Waitlist(0, M{"endTime": l.Clock.Now().Add(time.Hour)}), l.shop.Waitlist(0, M{"title": "Dropped"})
	line := l.queue(ending, 3)
	l.Clock.Advance(time.Second)
	line[2].Join(dropped).OK()

	l.edit(ending, M{"status": 2}).OK()
	l.addUnits(ending, 1)
	l.moveLines()
	assert.Equal(t, []string{"1", "2", "3"}, stands(ending, line...))
	l.buyer.Join(ending).Refused("not_on_sale")
	mine := line[2].Get("/line/of/me").OK()
	assert.Equal(t, [][]any{{"Dropped", "100 yuan voucher"}, {1.0, 3.0}, {nil, true}}, [][]any{mine.Each("", "title"), mine.Each("", "position"), mine.Each("", "paused")})

	l.edit(ending, M{"status": 1}).OK()
	l.moveLines()
	l.Clock.Advance(time.Hour)
	l.edit(dropped, M{"waitlist": false}).OK()
	l.moveLines()
	assert.Equal(t, []string{"won", "lost", "lost", "lost"}, append(stands(ending, line...), stands(dropped, line[2])...))
	line[1].Join(ending).Refused("ended")
	line[1].Join(dropped).Invalid("id")

	l.after(0)
	l.edit(ending, M{"endTime": l.Clock.Now().Add(time.Hour)}).OK()
	l.win(ending)
	assert.EqualValues(t, 1, line[2].Join(ending).OK().Int("position"), "a sale that is open again starts a new line")
}

func TestWinnerJoinsAgainOnlyOnPurpose(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Waitlist(0, M{"limitPerBuyer": 2})
	again := func(after string) *Reply {
		return l.buyer.Do(http.MethodPut, nil, "/voucher/%d/line?after=%s", sale, after)
	}
	served := func() string {
		l.addUnits(sale, 1)
		l.moveLines()
		return wonBy(l.buyer, sale)
	}
	l.buyer.Join(sale).OK()
	first := served()

	assert.Equal(t, first, l.buyer.Join(sale).OK().Text("orderId"))
	assert.Equal(t, first, l.buyer.Leave(sale).OK().Text("orderId"), "leaving too late says so")
	assert.Equal(t, "waiting", again(first).OK().Text("state"))
	second := served()
	assert.EqualValues(t, 2, l.view(second).Int("unit"))
	assert.Equal(t, second, again(first).OK().Text("orderId"))
	again(second).Refused("limit_reached")
	l.edit(sale, M{"waitlist": false}).OK()
	assert.Equal(t, second, l.buyer.Join(sale).OK().Text("orderId"))
}

func TestBuyerWhoCanHaveNoUnitAtTheirTurnIsPassedOver(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Waitlist(1, M{"limitPerBuyer": 2})
	l.win(sale)
	l.buyer.Join(sale).OK()
	next := l.queue(sale, 1)[0]

	l.edit(sale, M{"limitPerBuyer": 1}).OK()
	l.addUnits(sale, 1)
	l.moveLines()

	assert.Equal(t, []string{"lost", "won"}, stands(sale, l.buyer, next))
}

func TestMaxCancelsCountsEveryOrderThatWentBack(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Waitlist(1, M{"maxCancels": 3})
	l.move(l.win(sale), "cancel").OK()
	l.move(l.pay(l.win(sale)), "refund").OK()
	l.win(sale)
	l.after(15 * time.Minute)

	l.buyer.Buy(sale).Refused("too_many_cancels")
	l.EmptyRedis(t)
	l.buyer.Buy(sale).Refused("too_many_cancels")
	l.User().Buy(sale).OK()
	l.buyer.Join(sale).Refused("too_many_cancels")
	l.win(l.shop.Sale(1, M{"maxCancels": 1}))
	assert.Nil(t, l.edit(sale, M{"maxCancels": nil}).OK().At("maxCancels"))
	l.buyer.Join(sale).OK()
}

func TestLineSettingsAreChecked(t *testing.T) {
	l := startLife(t)
	publish := func(changes M) *Reply {
		return l.shop.Owner.With("Idempotency-Key", "k").Post(l.shop.SaleBody(1, changes), "/voucher/seckill")
	}
	publish(M{"waitlist": true}).Invalid("payWithin")
	publish(M{"mode": "draw"}).Invalid("payWithin")
	publish(M{"mode": "lottery"}).Invalid("mode")
	publish(M{"maxCancels": 0}).Invalid("maxCancels")
	publish(M{"mode": "draw", "payWithin": 60, "useBy": l.Clock.Now().Add(time.Hour)}).Invalid("useBy")
	tomorrow := l.Clock.Now().Add(24 * time.Hour).In(l.Config.Zone).Format(time.DateOnly)
	publish(M{"mode": "draw", "payWithin": 60, "endTime": l.Clock.Now().Add(time.Hour), "validDays": 1, "closedDates": []string{l.today(), tomorrow}}).Invalid("validDays")
	draw := publish(M{"mode": " Ｄraw ", "payWithin": 60}).OK().Int("")
	for _, other := range []M{{"payWithin": 60}, {"mode": "draw", "payWithin": 60, "waitlist": true}, {"mode": "draw", "payWithin": 60, "maxCancels": 2}} {
		assert.False(t, publish(other).Success, "the key is bound to %v", other)
	}

	race, ordinary := l.shop.Sale(0), l.shop.Ordinary(M{"mode": "race", "waitlist": false})
	assert.Equal(t, "draw", l.edit(draw, M{"mode": "draw"}).OK().Text("mode"))
	l.edit(draw, M{"mode": "race"}).Invalid("mode")
	l.edit(draw, M{"payWithin": nil}).Invalid("payWithin")
	l.edit(race, M{"mode": "draw"}).Invalid("mode")
	l.edit(ordinary, M{"waitlist": true}).Invalid("waitlist")
	l.buyer.Join(race).Invalid("id")
	l.buyer.Join(ordinary).Invalid("id")
	l.buyer.Join(1 << 40).Refused("not_found")
	l.buyer.Get("/voucher/%d/draw", race).Invalid("id")
	l.buyer.Join(l.shop.Waitlist(0, M{"beginTime": l.Clock.Now().Add(time.Hour)})).Refused("not_started")

	l.edit(race, M{"waitlist": true, "payWithin": 60}).OK()
	for range 30 {
		l.buyer.Join(race).OK()
		l.buyer.Leave(race).OK()
	}
	l.buyer.Leave(race).OK()
	l.buyer.Join(race).OK()
	l.buyer.Leave(race).Refused("rate_limited")
}

func TestWaitingListFollowsAPlainQueue(t *testing.T) {
	l := startLife(t)
	sale, buyers, random := l.shop.Waitlist(0), l.Users(8), rand.New(rand.NewPCG(17, 1))
	var queue []*Client
	holds := map[*Client]string{}
	for step := range 80 {
		buyer := buyers[random.IntN(len(buyers))]
		i, freed := slices.Index(queue, buyer), false
		switch {
		case holds[buyer] != "" && len(queue) > 0:
			giveBack(buyer, holds[buyer], "cancel")
			holds[buyer], freed = "", true
		case holds[buyer] != "":
			assert.Equal(t, holds[buyer], buyer.Join(sale).OK().Text("orderId"))
		case i < 0:
			queue = append(queue, buyer)
			require.EqualValues(t, len(queue), buyer.Join(sale).OK().Int("position"), "step %d", step)
		case step%10 == 0:
			l.addUnits(sale, 1)
			freed = true
		default:
			assert.Nil(t, buyer.Leave(sale).OK().Data)
			buyer.Place(sale).Refused("not_found")
			queue = slices.Delete(queue, i, i+1)
		}
		if freed {
			l.moveLines()
			holds[queue[0]], queue = wonBy(queue[0], sale), queue[1:]
		}
		if len(queue) > 0 {
			i := random.IntN(len(queue))
			require.EqualValues(t, i+1, queue[i].Place(sale).OK().Int("position"), "step %d", step)
		}
	}
	assert.Greater(t, l.Orders(sale), int64(5))
}

func TestCrowdThatJoinsTwiceAtOnceGetsEachPositionOnce(t *testing.T) {
	l := startLife(t)
	sale, crowd := l.shop.Waitlist(0), l.Users(40)
	l.Exec(t, "UPDATE tb_seckill_voucher SET places = 480, front = 480 WHERE shop_id = ?", l.shop.ID) // so that they fill one page and start another
	l.Exec(t, "INSERT INTO tb_line_page (voucher_id, page, shop_id, first_lot, gone, buyers, tickets) VALUES (?, 0, ?, '', '', ?, '')",
		sale, l.shop.ID, string(slices.Concat([]byte("[0"), slices.Repeat([]byte(",0"), 479), []byte("]"))))

	replies := Together(2*len(crowd), func(i int) *Reply { return crowd[i/2].Join(sale) })

	inOrder := make([]*Client, len(crowd))
	for i, buyer := range crowd {
		position := replies[2*i].OK().Int("position")
		require.Equal(t, position, replies[2*i+1].OK().Int("position"))
		inOrder[position-1] = buyer
	}
	require.NotContains(t, inOrder, (*Client)(nil))
	inOrder[25].Leave(sale).OK()
	l.addUnits(sale, 30)
	l.moveLines()
	assert.Equal(t, []string{"won", "won", "1", "9"}, stands(sale, inOrder[0], inOrder[30], inOrder[31], inOrder[39]))
}
