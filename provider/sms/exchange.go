package sms

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// connectTimeout holds for the dial and for TLS. It leaves the webhook time when a provider cannot be reached.
	connectTimeout = 2500 * time.Millisecond
	// idleTimeout is short, since a call on a connection that the provider has just closed counts as unanswered.
	idleTimeout = 15 * time.Second
	// maxIdle spares a crowd's codes, and the workers that send notices, a TLS handshake for each message.
	maxIdle = 160
	// maxReply is many times the longest reply of either API.
	maxReply = 64 << 10
)

// newTransport speaks only HTTP/1, because GODEBUG=http2debug would log the URL, where Aliyun puts the values.
func newTransport() *http.Transport {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Protocols:           &protocols,
		Proxy:               tunnelOnly,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		IdleConnTimeout:     idleTimeout,
		MaxIdleConnsPerHost: maxIdle,
	}
}

// tunnelOnly heeds HTTPS_PROXY but not HTTP_PROXY, whose access log would show the URL.
func tunnelOnly(r *http.Request) (*url.URL, error) {
	if r.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(r)
}

// exchange carries one call of an SDK, and notes how far it got. A failure is told from these notes,
// and never in the SDK's or the provider's words, which quote the URL, the signed text and the key's ID.
type exchange struct {
	provider  string
	transport http.RoundTripper

	connected atomic.Bool
	status    int
	err       error
}

func (x *exchange) RoundTrip(request *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { x.connected.Store(true) }}
	response, err := x.transport.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	if err != nil {
		x.err = err
		return nil, err
	}
	defer response.Body.Close()
	x.status = response.StatusCode
	if x.status/100 == 3 {
		return nil, errors.New("a redirect would take the message to another host")
	}
	var body []byte
	body, x.err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	if x.err != nil {
		return nil, x.err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return nil, errors.New("the reply is not a JSON object") // Tencent's SDK panics on null
	}
	whole := *response
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

// Only text of these shapes is taken from a reply. A login code or a quoted call fits neither.
var (
	errorCodeShape = regexp.MustCompile(`^[A-Za-z][A-Za-z_.]{0,99}$`)
	requestIDShape = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
)

// failure explains a call that did not succeed. The code is "" if the reply had none.
func (x *exchange) failure(code, requestID string, m meaning, template Template) error {
	if !errorCodeShape.MatchString(code) {
		return x.failureWithoutCode()
	}
	if requestIDShape.MatchString(requestID) {
		code += ", request " + requestID
	}
	text := fmt.Sprintf("%s: %s (%s)", x.provider, strings.ReplaceAll(m.advice, templateSetting, template.Setting), code)
	if m.mayArrive || x.mayHaveActed() {
		return fmt.Errorf("%w: %s", ErrUnanswered, text)
	}
	return &refusal{reason: m.reason, text: text, badValue: m.badValue}
}

func (x *exchange) failureWithoutCode() error {
	switch {
	case x.err == nil && x.status == 0:
		return &refusal{reason: WrongSetUp, text: x.provider + ": its SDK could not make a call from the sms settings"}
	case !x.connected.Load(): // nothing was sent, so the error cannot quote it
		return fmt.Errorf("%s could not be reached: %w", x.provider, x.err)
	case errors.Is(x.err, context.DeadlineExceeded):
		return fmt.Errorf("%w: %s did not answer in time", ErrUnanswered, x.provider)
	case x.err != nil:
		return fmt.Errorf("%w: the connection to %s broke", ErrUnanswered, x.provider)
	case x.status/100 == 2 || x.mayHaveActed():
		return fmt.Errorf("%w: %s answered %d, but not as its API does", ErrUnanswered, x.provider, x.status)
	case x.status == http.StatusServiceUnavailable:
		return &refusal{reason: Other, text: x.provider + ": " + providerDown.advice + " (status 503)"}
	case x.status == http.StatusTooManyRequests:
		return &refusal{reason: siteRate.reason, text: x.provider + ": " + siteRate.advice + " (status 429)"}
	}
	return &refusal{reason: WrongSetUp, text: fmt.Sprintf("%s: something other than its API answered; check sms.endpoint and any proxy (status %d)", x.provider, x.status)}
}

// mayHaveActed is true of a server's error, except the one that says that it took no call.
func (x *exchange) mayHaveActed() bool {
	return x.status/100 == 5 && x.status != http.StatusServiceUnavailable
}
