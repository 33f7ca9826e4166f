// Package sms sends text messages through an outside service.
package sms

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/config"
)

// timeout is room for a slow provider, and ends before a stopping server cuts its requests off.
const timeout = 7 * time.Second

// ErrUnanswered wraps a failure after which the message may still arrive.
var ErrUnanswered = errors.New("the provider did not say whether it sent the message")

// Sender delivers a login code to a phone. It sets its own time limit.
type Sender interface {
	Send(ctx context.Context, phone, code string) error
}

// Senders returns the senders that the settings turn on. Each one gets every code.
func Senders(cfg config.SMS, log *slog.Logger) []Sender {
	var senders []Sender
	if cfg.WebhookURL != "" {
		// Following a redirect would turn the POST into a GET and report success.
		client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		senders = append(senders, webhookSender{cfg.WebhookURL, client})
	}
	if cfg.LogCodes {
		senders = append(senders, logSender{log})
	}
	return senders
}

type logSender struct{ log *slog.Logger }

func (s logSender) Send(ctx context.Context, phone, code string) error {
	s.log.InfoContext(ctx, "login code", "phone", phone, "code", code)
	return nil
}

type webhookSender struct {
	url    string
	client *http.Client
}

func (s webhookSender) Send(ctx context.Context, phone, code string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	body, err := json.Marshal(map[string]string{"phone": phone, "code": code})
	if err != nil {
		return err
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	switch {
	case err != nil && connected.Load():
		return fmt.Errorf("%w: %w", ErrUnanswered, withoutURL(err))
	case err != nil:
		return withoutURL(err)
	}
	_ = response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusGatewayTimeout:
		return fmt.Errorf("%w: the webhook answered %d", ErrUnanswered, status)
	case status/100 != 2:
		return fmt.Errorf("the webhook answered %d", status)
	}
	return nil
}

// withoutURL keeps the webhook's address, which may hold a secret, out of the log.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
