package paycore

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Forgery is what is wrong with a notification or a reply.
type Forgery string

// The last three are signed rightly, and apply only to notifications.
const (
	Genuine       Forgery = ""
	WrongKey      Forgery = "wrong key"
	Unsigned      Forgery = "unsigned"
	Tampered      Forgery = "tampered"       // changed after it was signed
	UnknownSerial Forgery = "unknown serial" // names a certificate that the merchant does not have
	Probe         Forgery = "probe"          // WeChat's test of whether signatures are checked; at Alipay, garbage
	Stale         Forgery = "stale"          // signed ten minutes ago, which at Alipay is still genuine
	OtherMerchant Forgery = "other merchant" // another mchid or sp_mchid; another seller_id
	OtherApp      Forgery = "other app"
	OtherShop     Forgery = "other shop" // paid to a shop that the site does not have
)

// Notification is a request from the gateway to the merchant.
type Notification struct {
	URL    string
	Header http.Header
	Body   []byte
}

// Delivery is one attempt at sending a notification.
type Delivery struct {
	Notification
	Number       string // the trade's; "" after Send
	Status       int
	Reply        string
	Acknowledged bool // so the gateway would not try again
	Err          error
}

// The merchant has five seconds, as at WeChat. Nothing is kept alive, since an idle connection delays a server's stop.
var notifier = &http.Client{
	Timeout:       5 * time.Second,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Notification builds what the gateway would send about a trade, which a test may alter first. It sends nothing.
func (g *Gateway) Notification(t Trade, forgery Forgery) Notification {
	n := g.protocol.Notification(t, forgery)
	n.URL = t.NotifyURL
	return n
}

// Send delivers a notification once, whatever the rule says, and waits for the answer.
func (g *Gateway) Send(n Notification) Delivery { return g.send(n, "") }

func (g *Gateway) send(n Notification, number string) Delivery {
	d := Delivery{Notification: n, Number: number}
	d.Status, d.Reply, d.Err = post(g.running, n)
	d.Acknowledged = d.Err == nil && g.protocol.Acknowledged(d.Status, d.Reply)
	g.locked(func() { g.outbox.deliveries = append(g.outbox.deliveries, d) })
	return d
}

func post(ctx context.Context, n Notification) (status int, reply string, err error) {
	if to := WebURL(n.URL); to == nil || !IsLoopback(to.Hostname()) {
		return 0, "", fmt.Errorf("%q: %w", n.URL, ErrNotLoopback)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.URL, bytes.NewReader(n.Body))
	if err != nil {
		return 0, "", err
	}
	request.Header = n.Header.Clone()
	response, err := notifier.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	return response.StatusCode, string(body), err
}
