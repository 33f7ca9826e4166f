// Package webhook posts signed messages to the operator's receiver, as the Standard Webhooks specification says.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/voucherd/voucherd/config"
)

const (
	// Connections is how many posts at once find a connection kept for them.
	Connections = 16
	// maxAnswer is how much of an answer is read, only so that its connection can be used again.
	maxAnswer = 64 << 10
)

// Receiver is the program at webhook.url. Its errors hold neither that address, which may have a secret in it, nor anything that it answered.
type Receiver struct {
	url    string
	signer *webhooks.Webhook
	// transport is used without an http.Client, which would follow redirects, and put addresses in its errors.
	transport *http.Transport
}

func NewReceiver(cfg config.Webhook) (*Receiver, error) {
	signer, err := webhooks.NewWebhook(cfg.Secret)
	if err != nil {
		return nil, config.Fault("webhook.secret", err)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = Connections
	return &Receiver{cfg.URL, signer, transport}, nil
}

// Refusal is an answer other than 2xx.
type Refusal struct {
	Status     int
	RetryAfter time.Duration // 0 if it named no time to come
}

func (r Refusal) Error() string {
	if r.Status/100 == 3 {
		return fmt.Sprintf("the receiver answered %d, and redirects are not followed", r.Status)
	}
	return fmt.Sprintf("the receiver answered %d", r.Status)
}

// Gone reports whether the receiver asked never to be tried again.
func (r Refusal) Gone() bool { return r.Status == http.StatusGone }

// Post makes one try. The receiver knows a repeat by its id.
func (r *Receiver) Post(ctx context.Context, id, body string) error {
	request, err := r.signed(ctx, id, body)
	if err != nil {
		return err
	}
	response, err := r.transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("the receiver did not answer: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswer) // the status has said it all
	if response.StatusCode/100 != 2 {
		return Refusal{response.StatusCode, retryAfter(response.Header.Get("Retry-After"))}
	}
	return nil
}

// signed has the time of this try, since receivers refuse an old one as a replay.
func (r *Receiver) signed(ctx context.Context, id, body string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, strings.NewReader(body))
	if err != nil {
		return nil, errors.New("webhook.url is not a URL")
	}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	now := time.Now()
	signature, err := r.signer.Sign(id, now, []byte(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(webhooks.HeaderWebhookID, id)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(webhooks.HeaderWebhookSignature, signature)
	return request, err
}

// retryAfter reads seconds or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, _ := http.ParseTime(header) // anything else is long past
	return max(0, time.Until(date))
}
