package contract_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// notJSON has the operations whose bodies cannot be written as an example.
var notJSON = map[string]string{
	"uploadPicture":       "the body is a file",
	"notifyWeChatPayment": "WeChat Pay encrypts and signs the body; e2e/gateways sends it",
	"notifyAlipayPayment": "Alipay signs the body; e2e/gateways sends it",
}

// exception is an example that needs something first. prepare does that, and returns the inputs to replace.
type exception struct {
	why     string
	prepare func(*testing.T, demo, request) M
}

var onUnpaidOrder = exception{"an order's ID has its time in it", func(_ *testing.T, d demo, _ request) M { return M{"id": d.unpaidOrder()} }}

var exceptions = map[string]exception{
	"logIn":       {"a login code is random", sendCodeTo("13800000001")},
	"changePhone": {"a login code is random", sendCodeTo("13800000002")},

	"getOrder":    onUnpaidOrder,
	"getOrderQR":  onUnpaidOrder,
	"payOrder":    onUnpaidOrder,
	"cancelOrder": onUnpaidOrder,
	// The demo has no gateway either.
	"startCheckout": onUnpaidOrder,
	"checkCheckout": onUnpaidOrder,
	"refundOrder":   {onUnpaidOrder.why, func(_ *testing.T, d demo, _ request) M { return M{"id": d.paidOrder().Text("id")} }},
	"redeem":        {"a redeem code is random", func(_ *testing.T, d demo, _ request) M { return M{"code": d.paidOrder().Text("redeemCode")} }},
	"undoRedemption": {onUnpaidOrder.why, func(_ *testing.T, d demo, _ request) M {
		return M{"orderId": d.owner().Post(M{"code": d.paidOrder().Text("redeemCode")}, "/shop/1/redeem").OK().Text("id")}
	}},

	"notifyPayment": {"it is signed with a secret, which the demo lacks", func(t *testing.T, d demo, r request) M {
		changes := M{"orderId": d.unpaidOrder()}
		body, err := json.Marshal(r.with(changes).body)
		require.NoError(t, err)
		for name, values := range Sign(body, time.Now()) {
			changes[strings.ToLower(name)] = values[0]
		}
		return changes
	}},
	"markRefundSent": {"only gateway money is ever owed, and the demo has none", func(_ *testing.T, d demo, _ request) M {
		d.Notify(M{"type": "paid", "orderId": d.unpaidOrder(), "transactionId": "too-little", "amount": 1, "payType": 3}).OK()
		return M{"paymentId": d.owner().Get("/shop/1/refunds-owed").OK().Int("0.id")}
	}},

	"getPicture":    {"a picture's name is random", func(t *testing.T, d demo, _ request) M { return M{"file": newPicture(t, d.buyer())[1:]} }},
	"deletePicture": {"a picture's name is random", func(t *testing.T, d demo, _ request) M { return M{"name": newPicture(t, d.buyer())} }},

	"getPlace":     after("joinLine"),
	"getReminder":  after("setReminder"),
	"revokeApiKey": after("createApiKey"),

	"setReminder": {"the demo sends no SMS", nothing},
	"deleteMe":    {"the demo's buyer has money at a shop, so a new user sends it", nothing},
}

func nothing(*testing.T, demo, request) M { return nil }

// after is for an example that works on what another one makes.
func after(id string) exception {
	return exception{"it works on what " + id + " makes", func(t *testing.T, d demo, _ request) M {
		d.send(t, id)
		return nil
	}}
}

// send sends an example as it stands.
func (d demo) send(t *testing.T, id string) *Reply {
	t.Helper()
	op := operationCalled(t, id)
	return op.example(t).send(d.caller(op)).OK()
}

func sendCodeTo(phone string) func(*testing.T, demo, request) M {
	return func(t *testing.T, d demo, _ request) M {
		d.Anonymous().Post(nil, "/user/code?phone=%s", phone).OK()
		logged := regexp.MustCompile(`code=(\d{6})`).FindAllStringSubmatch(d.Log.String(), -1)
		require.NotEmpty(t, logged)
		return M{"phone": phone, "code": logged[len(logged)-1][1]}
	}
}

func (d demo) unpaidOrder() string {
	return d.buyer().Post(M{"voucherId": 2}, "/voucher-order").OK().Text("")
}

func (d demo) paidOrder() *Reply {
	id := d.unpaidOrder()
	d.buyer().Post(nil, "/voucher-order/%s/pay", id).OK()
	return d.buyer().Get("/voucher-order/%s", id).OK()
}

func newPicture(t *testing.T, c *Client) string {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))))
	return c.Upload(file.Bytes()).OK().Text("")
}

func TestOtherExamplesWorkOnceTheyHaveWhatTheyNeed(t *testing.T) {
	gateways := StartGateways(t)
	notices := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(notices.Close)
	d := demo{gateways.Follow(Start(t, asGoRun, gateways.Tweak, func(c *config.Config) { c.Payment.Secret, c.SMS.NoticeURL = PaymentSecret, notices.URL }))}
	var ops []operation
	for _, id := range slices.Sorted(maps.Keys(exceptions)) {
		ops = append(ops, operationCalled(t, id))
	}
	d.each(t, ops, func(t *testing.T, d demo, r request) {
		caller := d.caller(r.operation)
		if r.OperationID == "deleteMe" {
			caller = d.User()
		}
		requireWorks(t, r.with(exceptions[r.OperationID].prepare(t, d, r)), caller)
	})
}
