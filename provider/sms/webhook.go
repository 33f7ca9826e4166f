package sms

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"

	"github.com/go-json-experiment/json"
)

// webhook is an address of the operator's that takes JSON.
type webhook struct {
	url    string
	client *http.Client
}

func newWebhook(address string) webhook {
	// Following a redirect would turn the POST into a GET and report success.
	return webhook{address, &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

// keepingConnections is for calls that are safe to repeat, since one may meet a connection that the other side has just closed.
func (s webhook) keepingConnections() webhook {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost, transport.IdleConnTimeout = maxIdle, maxIdle, idleTimeout
	s.client.Transport = transport
	return s
}

// Send posts a login code.
func (s webhook) Send(ctx context.Context, phone, code string) error {
	return s.post(ctx, map[string]string{"phone": phone, "code": code})
}

// statusError is an answer that says that nothing was sent.
type statusError int

func (e statusError) Error() string { return fmt.Sprintf("the webhook answered %d", int(e)) }

func (s webhook) post(ctx context.Context, fields map[string]string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	body, err := json.Marshal(fields)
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
		return statusError(status)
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
