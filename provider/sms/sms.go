// Package sms sends text messages through an outside service.
package sms

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/config"
)

// timeout lets the refusal reach a client that gives up after 2 s.
const timeout = 1300 * time.Millisecond

// Sender delivers a login code to a phone. After context.DeadlineExceeded the code may still arrive.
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
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	_ = response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d", response.StatusCode)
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
