package api_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// checkLot checks a draw as docs/api/lines.md tells anyone to, and returns the tickets in drawn order.
func (l *life) checkLot(sale int64, commitment string) []string {
	l.t.Helper()
	draw := l.Anonymous().Get("/voucher/%d/draw", sale).OK()
	tickets := strings.Fields(string(l.Anonymous().Get("/voucher/%d/draw/tickets", sale).Body))
	require.NoError(l.t, history.Lot{Commitment: commitment, Seed: draw.Text("seed"), Digest: draw.Text("digest")}.Verify(tickets))
	require.EqualValues(l.t, len(tickets), draw.Int("entries"))
	return tickets
}

func (l *life) commitment(sale int64) string {
	l.t.Helper()
	return l.Anonymous().Get("/voucher/%d/draw", sale).OK().Text("commitment")
}

// enter has n new buyers enter at once, and returns them by ticket.
func (l *life) enter(sale int64, n int) map[string]*Client {
	l.t.Helper()
	buyers, byTicket := l.Users(n), map[string]*Client{}
	for i, r := range Together(n, func(i int) *Reply { return buyers[i].Join(sale) }) {
		byTicket[r.OK().Text("ticket")] = buyers[i]
	}
	return byTicket
}

func TestDrawGivesOrdersInTheOrderThatAnyoneCanCheck(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Draw(2)
	commitment, entered := l.commitment(sale), l.enter(sale, 6)
	l.buyer.Buy(sale).Refused("by_draw")
	withdrawn := l.buyer.Join(sale).OK()
	assert.Equal(t, M{"state": "entered", "ticket": withdrawn.Text("ticket")}, l.buyer.Join(sale).OK().At(""))
	l.buyer.Leave(sale).OK()
	l.moveLines()
	before := l.Anonymous().Get("/voucher/%d/draw", sale).OK()
	assert.Equal(t, []any{6.0, nil, nil}, []any{before.At("entries"), before.At("seed"), before.At("digest")})
	l.buyer.Get("/voucher/%d/draw/tickets", sale).Refused("not_drawn")

	l.EmptyRedis(t)
	l.Clock.Advance(time.Hour)
	l.buyer.Join(sale).Refused("ended")
	l.edit(sale, M{"endTime": l.Clock.Now().Add(time.Hour)}).Invalid("endTime")
	l.moveLines()

	tickets := l.checkLot(sale, commitment)
	var line []*Client
	for _, ticket := range tickets {
		require.Equal(t, ticket, entered[ticket].Join(sale).OK().Text("ticket"))
		line = append(line, entered[ticket])
	}
	assert.Equal(t, []string{"won", "won", "1", "2", "3", "4"}, stands(sale, line...))
	progress := l.shop.Cashier.Get("/voucher/%d/progress", sale).OK()
	assert.Equal(t, []int64{6, 4, 2}, []int64{progress.Int("entries"), progress.Int("waiting"), progress.Int("orders.unpaid")})

	line[2].Leave(sale).OK()
	giveBack(line[0], wonBy(line[0], sale), "cancel")
	line[0].Buy(sale).Refused("by_draw")
	l.moveLines()
	line[2].Join(sale).Refused("ended")
	assert.Equal(t, "won", line[0].Join(sale).OK().Text("state"), "one entry wins once")
	assert.Equal(t, []string{"not_found", "won", "1", "2"}, stands(sale, line[2:]...))

	assert.WithinDuration(t, l.Clock.Now().Add(30*24*time.Hour), before.Time("lineUntil"), 0)
	l.Clock.Set(before.Time("lineUntil"))
	l.after(0)
	l.moveLines()
	assert.Equal(t, []int64{3, 2, 0}, []int64{l.Orders(sale), l.Stock(sale), l.Int(t, "SELECT waiting FROM tb_seckill_voucher")})
	assert.Equal(t, tickets, l.checkLot(sale, commitment))
}

func TestEditCannotRewriteWhatADrawHasDone(t *testing.T) {
	l := startLife(t)
	yearAgo := l.Clock.Now().AddDate(-1, 0, 0)
	sale := l.shop.Draw(1, M{"beginTime": yearAgo})
	l.buyer.Join(sale).OK()

	assert.WithinDuration(t, l.Clock.Now(), l.edit(sale, M{"endTime": yearAgo.Add(time.Hour)}).OK().Time("endTime"), 0)
	l.moveLines()
	assert.Equal(t, []string{"won"}, stands(sale, l.buyer))

	l.edit(sale, M{"beginTime": yearAgo.Add(time.Hour)}).Invalid("beginTime")
	l.edit(sale, M{"useBy": l.Clock.Now().Add(time.Hour)}).OK()
	l.Clock.Advance(time.Hour)
	l.edit(sale, M{"useBy": nil}).Invalid("useBy")
	l.edit(sale, M{"status": 2}).OK()
}

func TestPausedDrawIsMadeOnTimeButItsWinnersWait(t *testing.T) {
	l := startLife(t)
	sale, empty := l.shop.Draw(1, M{"useBy": l.Clock.Now().Add(2 * time.Hour), "payValue": 0}), l.shop.Draw(1)
	commitment, entered := l.commitment(sale), l.enter(sale, 2)
	l.edit(sale, M{"status": 2}).OK()
	l.Clock.Advance(time.Hour)
	l.moveLines()
	tickets := l.checkLot(sale, commitment)
	first, second := entered[tickets[0]], entered[tickets[1]]
	assert.Equal(t, []string{"1", "2"}, stands(sale, first, second))
	assert.Empty(t, l.checkLot(empty, l.commitment(empty)))
	assert.NotEqual(t, commitment, l.commitment(empty))

	l.edit(sale, M{"status": 1}).OK()
	l.moveLines()
	assert.Equal(t, isPaid, l.status(wonBy(first, sale)), "it is free")
	l.Clock.Advance(time.Hour)
	l.moveLines()
	assert.Equal(t, []string{"won", "lost"}, stands(sale, first, second))
}

func TestDrawOfADeadInstanceIsTakenOverWithTheSameEntries(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Draw(1)
	l.buyer.Join(sale).OK()
	// An instance whose clock is ahead has closed the entries, and has then died.
	l.Exec(t, "UPDATE tb_draw SET busy_until = ? WHERE shop_id = ?", l.Clock.Now().Add(time.Hour+5*time.Second).UTC(), l.shop.ID)
	l.Exec(t, "UPDATE tb_seckill_voucher SET draw_step = 2 WHERE shop_id = ?", l.shop.ID)

	l.User().Join(sale).Refused("ended")
	l.buyer.Leave(sale).Refused("busy")
	l.Clock.Advance(time.Hour)
	require.NoError(t, l.App.Drawer.DrawDue(t.Context()))
	assert.Equal(t, []string{"entered"}, stands(sale, l.buyer))

	l.Clock.Advance(5 * time.Second)
	require.Eventually(t, func() bool { return l.Orders(sale) == 1 }, 10*time.Second, 20*time.Millisecond, "the server's own job")
}

func TestLongDrawFindsEachBuyerByTheirLot(t *testing.T) {
	const planted, units = 11_000, 700
	l := startLife(t)
	sale := l.shop.Draw(units)
	for first := 0; first < planted; first += planted / 4 {
		var rows []string
		for i := range planted / 4 {
			rows = append(rows, fmt.Sprintf("(%d,%d,%d,'%.16s',0,0,%s)", sale, 1_000_000+first+i, l.shop.ID, rand.Text(), SQLTime(l.Clock.Now())))
		}
		l.Exec(t, "INSERT INTO tb_line_entry (voucher_id, user_id, shop_id, ticket, place, order_id, create_time) VALUES "+strings.Join(rows, ","))
	}
	l.Exec(t, "UPDATE tb_seckill_voucher SET waiting = ? WHERE shop_id = ?", planted, l.shop.ID)
	commitment, entered := l.commitment(sale), l.enter(sale, 30)

	l.Clock.Advance(time.Hour)
	l.moveLines()

	assert.EqualValues(t, units, l.Orders(sale))
	tickets, left := l.checkLot(sale, commitment), 0
	require.Len(t, tickets, planted+len(entered))
	for i, ticket := range tickets {
		switch buyer := entered[ticket]; {
		case buyer == nil:
		case i < units:
			assert.Equal(t, []string{"won"}, stands(sale, buyer))
		default:
			assert.Equal(t, []string{fmt.Sprint(i + 1 - units - left)}, stands(sale, buyer))
			buyer.Leave(sale).OK()
			left++
		}
	}
}
