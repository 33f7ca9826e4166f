package api_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/width"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestCodeIsFoundHoweverItIsTypedButOnlyAtItsShop(t *testing.T) {
	l := startLife(t)
	voucher, other := l.shop.Ordinary(), l.NewShop()
	id := l.pay(l.order(voucher))
	looks := Together(6, func(int) *Reply { return l.buyer.Get("/voucher-order/%s", id) })
	code := l.code(id)
	for _, look := range looks {
		assert.Equal(t, code, look.Text("redeemCode"), "racing first looks agree")
	}
	assert.NotEqual(t, code, l.code(l.order(voucher)))

	grouped := code[:4] + " " + code[4:8] + " " + code[8:]
	for _, typed := range []string{grouped, width.Widen.String(grouped), code[:6] + "-" + code[6:], code + "\r\n"} {
		ticket := l.counter("redeem/preview", M{"code": typed}).OK()
		assert.Equal(t, []any{id, true, 0.0}, []any{ticket.At("id"), ticket.At("redeemable"), ticket.At("toCollect")}, typed)
	}
	for _, typed := range []any{nil, code[1:], code + "0", code[:5] + "x" + code[6:]} {
		l.counter("redeem", M{"code": typed}).Invalid("code")
	}
	l.counter("redeem", M{"orderId": id, "collected": true}).Invalid("code")
	for _, route := range []string{"redeem", "redeem/preview", "redeem/undo"} {
		other.Cashier.Post(M{"code": code}, "/shop/%d/%s", other.ID, route).Refused("not_found")
		other.Cashier.Post(M{"orderId": id}, "/shop/%d/%s", other.ID, route).Refused("not_found")
	}
	assert.Equal(t, isPaid, l.status(id))
}

func TestUnpaidOrderIsFoundByPhoneAndPaidAtTheCounter(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(1)
	id := l.win(sale)
	l.pay(l.order(l.shop.Ordinary()))
	l.order(l.NewShop().Ordinary())

	unpaid := l.counter("redeem/preview", M{"phone": "+86 " + l.buyer.Phone}).OK()
	assert.Equal(t, []any{id}, unpaid.Each("", "id"))
	assert.EqualValues(t, Price, unpaid.Int("0.toCollect"))
	assert.Zero(t, l.counter("redeem/preview", M{"phone": "13712345678"}).OK().Len(""))
	assert.Equal(t, "collected", l.counter("redeem", M{"orderId": id}).Refused("wrong_state").Field)

	ticket := l.counter("redeem", M{"orderId": id, "collected": true}).OK()
	assert.Equal(t, []int64{isRedeemed, byCounter}, []int64{ticket.Int("status"), ticket.Int("payType")})
	assert.Equal(t, booked(1), l.statement(l.today()).At("0.paidBy.counter"))
	l.buyer.Buy(sale).Refused("already_ordered")

	undone := l.counter("redeem/undo", M{"orderId": id}).OK()
	assert.Equal(t, []any{1.0, nil, nil, nil}, []any{undone.At("status"), undone.At("payType"), undone.At("payTime"), undone.At("useTime")})
	assert.Equal(t, booked(0), l.statement(l.today()).At("0.paidBy.counter"))
	assert.Zero(t, l.Stock(sale))
}

func TestLoserOfTwoCashiersLearnsWhenAndByWhom(t *testing.T) {
	l := startLife(t)
	id := l.pay(l.order(l.shop.Ordinary()))
	code, staff := l.code(id), []*Client{l.shop.Cashier, l.shop.Owner}

	replies := Together(2, func(i int) *Reply { return staff[i].Post(M{"code": code}, "/shop/%d/redeem", l.shop.ID) })

	require.Equal(t, map[string]int{"ok": 1, "wrong_state": 1}, Tally(replies))
	won := map[bool]int{true: 0, false: 1}[replies[0].Success]
	winner, loser := staff[won].Get("/user/me").Text("nickName"), replies[1-won]
	assert.Equal(t, M{"status": 3.0, "time": replies[won].At("useTime"), "by": winner}, loser.Data)
	assert.Contains(t, loser.ErrorMsg, l.today()+" 12:00:00")
	assert.Contains(t, loser.ErrorMsg, winner)
	preview := l.counter("redeem/preview", M{"code": code}).OK()
	assert.Equal(t, []any{false, winner}, []any{preview.At("redeemable"), preview.At("redeemedBy")})
}

func TestRedeemRacesRefund(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	ends := map[int64]bool{}
	for round := range 8 {
		id := l.pay(l.order(voucher))
		code, before := l.code(id), l.balance()

		// In each of the first two rounds one side waits for the other, so that both surely win once.
		answered := make(chan struct{}, 2)
		replies := Together(2, func(i int) *Reply {
			if i == round {
				<-answered
			}
			defer func() { answered <- struct{}{} }()
			if i == 0 {
				return l.counter("redeem", M{"code": code})
			}
			return l.move(id, "refund")
		})

		require.Equal(t, map[string]int{"ok": 1, "wrong_state": 1}, Tally(replies))
		loser, status, back := replies[1], isRedeemed, int64(0)
		if loser.Success {
			loser, status, back = replies[0], isRefunded, Price
		}
		assert.Equal(t, []int64{status, status, back}, []int64{l.status(id), loser.Int("status"), l.balance() - before})
		assert.True(t, l.Clock.Now().Equal(loser.Time("time")))
		ends[status] = true
	}
	assert.Equal(t, map[int64]bool{isRedeemed: true, isRefunded: true}, ends)
}

func TestUndoLastsExactlyTenMinutes(t *testing.T) {
	l := startLife(t)
	id := l.pay(l.order(l.shop.Ordinary()))
	code := M{"code": l.code(id)}
	l.counter("redeem/undo", code).Refused("wrong_state")

	l.Clock.Set(l.counter("redeem", code).OK().Time("undoUntil"))
	assert.Equal(t, 10*time.Minute, l.Clock.Now().Sub(l.view(id).Time("useTime")))
	undone := l.counter("redeem/undo", code).OK()
	assert.Equal(t, []any{2.0, 1.0, nil}, []any{undone.At("status"), undone.At("payType"), undone.At("useTime")})

	l.counter("redeem", code).OK()
	l.after(10*time.Minute + time.Millisecond)
	assert.Contains(t, l.counter("redeem/undo", code).Refused("wrong_state").ErrorMsg, "10 分钟")
	assert.Nil(t, l.counter("redeem/preview", code).OK().At("undoUntil"))
	assert.Equal(t, isRedeemed, l.status(id))
}

func TestWrongGuessesThrottleThatCashierAlone(t *testing.T) {
	l := startLife(t)
	id := l.pay(l.order(l.shop.Ordinary()))
	right := M{"code": l.code(id)}
	for range 11 {
		l.counter("redeem/preview", right).OK() // right codes do not count
	}
	routes := []string{"redeem", "redeem/preview", "redeem/undo"}

	guesses := Together(15, func(i int) *Reply { return l.counter(routes[i%3], M{"code": "000000000000"}) })

	assert.Equal(t, map[string]int{"not_found": 10, "rate_limited": 5}, Tally(guesses))
	l.counter("redeem", right).Refused("rate_limited")
	l.shop.Owner.Post(right, "/shop/%d/redeem/preview", l.shop.ID).OK()
	l.DeleteKeys(t, "limit:wrong-code:*")
	l.counter("redeem", right).OK()
}

func darkArea(picture image.Image) (area image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.GrayModel.Convert(picture.At(x, y)) == (color.Gray{}) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}

func TestQRImageShowsTheCodeInsideAQuietZone(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())

	reply := l.buyer.Get("/voucher-order/%s/qr", id)

	require.Equal(t, []any{http.StatusOK, "no-store"}, []any{reply.Status, reply.Header.Get("Cache-Control")})
	assert.Equal(t, l.code(id), ScanQR(t, reply.Body))
	picture, err := png.Decode(bytes.NewReader(reply.Body))
	require.NoError(t, err)
	const modules, quiet = 21, 4 // twelve digits fit the smallest QR code
	scale := picture.Bounds().Dx() / (modules + 2*quiet)
	assert.GreaterOrEqual(t, scale, 4)
	assert.Equal(t, picture.Bounds().Inset(quiet*scale), darkArea(picture))

	l.move(id, "cancel").OK()
	l.buyer.Get("/voucher-order/%s/qr", id).Refused("wrong_state")
	assert.Nil(t, l.view(id).At("redeemCode"))
}
