package api_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func (l *life) search(text string) *Reply {
	l.t.Helper()
	return l.Admin().Get("/site/search?q=%s", url.QueryEscape(text)).OK()
}

func TestSearchLeadsFromWhatACallerKnowsToAllThatIsTheirs(t *testing.T) {
	l := startLife(t)
	branch := l.shop.NewBranch("Branch")
	voucher := l.shop.Ordinary()
	older := l.order(voucher)
	l.notify("paid", older, "4200001234567890123456789012").OK()
	l.after(time.Second)
	newer := l.order(branch.Ordinary())
	l.notify("paid", newer, "pos-7 b").OK()
	code, buyerID := l.code(older), accountID(l.buyer)
	branch.TopUp(l.buyer, 300)
	l.shop.TopUp(l.buyer, 200)
	stranger := l.User()
	l.shop.TopUp(stranger, 1)
	stranger.Post(M{"voucherId": voucher}, "/voucher-order").OK()
	phone := l.buyer.Phone

	found := l.search(phone)

	assert.Equal(t, []any{phone}, found.Each("users", "phone"))
	assert.Equal(t, []any{"Branch", "Test shop"}, found.Each("orders", "shopName"))
	assert.Equal(t, buyerID, found.Int("orders.0.buyer.id"))
	assert.Equal(t, []any{"pos-7 b", "4200001234567890123456789012"}, found.Each("payments", "transactionId"))
	assert.Equal(t, []any{"Branch", "Test shop"}, found.Each("payments", "shopName"))
	assert.Equal(t, []any{
		M{"shopId": float64(branch.ID), "shopName": "Branch", "userId": float64(buyerID), "amount": 300.0},
		M{"shopId": float64(l.shop.ID), "shopName": "Test shop", "userId": float64(buyerID), "amount": 200.0},
	}, found.At("balances"))
	assert.Equal(t, found.At(""), l.Admin().Get("/site/search?userId=%d", buyerID).OK().At(""))

	for text, matched := range map[string][]any{
		"+86 " + phone[:3] + "-" + phone[3:7] + " " + phone[7:]: {},
		"“１３９" + phone[3:] + "”":                                {},
		` ="` + older + `"` + "\n":                              {older},
		older[:6] + "-" + older[6:]:                             {older},
		"`4200 0012 3456 7890 1234 5678 9012":                   {older},
		"pos-7 b":                                               {newer},
	} {
		got, orders := l.search(text), []any{newer, older}
		if len(matched) > 0 && matched[0] == older {
			orders = []any{older, newer}
		}
		assert.Equal(t, []any{matched, orders, 2.0}, []any{got.At("matched"), got.Each("orders", "id"), got.At("orderTotal")}, text)
		assert.Equal(t, []any{found.At("users"), found.At("balances")}, []any{got.At("users"), got.At("balances")}, text)
		assert.NotContains(t, string(got.Body), code)
	}
}

func TestSearchForWhatNobodyHasFindsNothing(t *testing.T) {
	l := startLife(t)
	id := l.pay(l.order(l.shop.Ordinary()))
	nothing := M{"users": []any{}, "orders": []any{}, "orderTotal": 0.0, "matched": []any{}, "payments": []any{}, "balances": []any{}}

	for _, text := range []string{"13712345678", "0", "%", `""`, "' OR 1=1 --", "张三", id + "_1", l.code(id), "99999999999999999999"} {
		assert.Equal(t, nothing, l.search(text).At(""), text)
	}
	assert.Equal(t, nothing, l.Admin().Get("/site/search?userId=999999999").OK().At(""))
	for query, field := range map[string]string{
		"": "q", "q=+": "q", "q=%00": "q", "q=%FF": "q", fmt.Sprintf("q=%0257d", 1): "q", "userId=x": "userId", "q=1&current=501": "current",
	} {
		l.Admin().Get("/site/search?%s", query).Invalid(field)
	}
}

func TestSearchReadsAMerchantOrderNumber(t *testing.T) {
	l := startLife(t, StartGateways(t).Tweak)
	id := l.order(l.shop.Ordinary())
	l.buyer.Post(M{"payType": byAlipay, "channel": "page"}, "/voucher-order/%s/checkout", id).OK()

	for _, number := range []string{id + "_1", "`" + id + "＿１", id + "_1_R1"} {
		assert.Equal(t, []any{id}, l.search(number).At("matched"), number)
	}
}

func TestSearchPagesThroughMatchedOrdersAndThenTheRest(t *testing.T) {
	l := startLife(t)
	var matched, others []any // newest first
	for range 3 {
		voucher := l.NewShop().Ordinary()
		l.buyer = l.User()
		id := l.order(voucher)
		l.notify("paid", id, "same at each shop").OK()
		l.after(time.Second)
		matched, others = append([]any{id}, matched...), append([]any{l.order(voucher)}, others...)
	}

	var orders, paid []any
	for page := range 4 {
		found := l.Admin().Get("/site/search?q=same+at+each+shop&size=2&current=%d", page+1).OK()
		require.Equal(t, []any{3, matched, 6.0}, []any{found.Len("users"), found.At("matched"), found.At("orderTotal")})
		orders, paid = append(orders, found.Each("orders", "id")...), append(paid, found.Each("payments", "orderId")...)
	}

	assert.Equal(t, matched, paid)
	assert.Equal(t, append(matched, others...), orders)
}
