// Package sms stands in for Aliyun's and Tencent's SMS services. It follows their protocols, and sends nothing.
//
//	aliyun := sms.NewAliyun()
//	site := httptest.NewServer(aliyun)
//	cfg.SMS = aliyun.Settings(site.URL)
//	…
//	aliyun.Messages()
package sms

import (
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/config"
)

// maxBody is far more than any call to send a message needs.
const maxBody = 1 << 20

// Server is one provider with one customer. It must be served at the root of its address.
type Server struct {
	account  config.SMS
	protocol protocol

	mu        sync.Mutex
	templates map[string]string
	messages  []Message
	blocked   map[string]bool
	faults    []Fault
	calls     int
	skew      time.Duration // of the clock that judges signatures
	skipped   time.Duration // by the clock that judges limits
}

// protocol is what differs between the providers. Its methods run under the server's lock.
type protocol interface {
	answer(s *Server, r *http.Request, body []byte) reply
	refusal(r *http.Request, code string) reply
}

type reply struct {
	status int
	body   any
}

// Message is an SMS that a phone would have got.
type Message struct {
	Time     time.Time
	Phone    string // 11 digits
	Template string
	Values   []string // in the template's order; a login code is the only one
	Text     string   // as the phone shows it, with the sign
}

func newServer(p protocol, account config.SMS, templates map[string]string) *Server {
	return &Server{account: account, protocol: p, templates: templates, blocked: map[string]bool{}}
}

// Settings returns the settings with which voucherd uses this stand-in, when it is served at baseURL.
func (s *Server) Settings(baseURL string) config.SMS {
	settings := s.account
	settings.Endpoint, settings.HourlyCap = baseURL, config.Default().SMS.HourlyCap
	return settings
}

// Messages returns what has been sent, oldest first.
func (s *Server) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

// Calls counts the requests so far, whatever became of them.
func (s *Server) Calls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls
}

// Approve adds or replaces a template. Its variables look like ${name} at Aliyun, and {1} at Tencent.
func (s *Server) Approve(template, text string) { s.change(func() { s.templates[template] = text }) }

// Block puts a phone on the blacklist.
func (s *Server) Block(phone string) { s.change(func() { s.blocked[phone] = true }) }

// Skip lets time pass for the limits on each phone.
func (s *Server) Skip(d time.Duration) { s.change(func() { s.skipped += d }) }

// SkewClock makes the caller's clock look wrong by d.
func (s *Server) SkewClock(d time.Duration) { s.change(func() { s.skew = d }) }

func (s *Server) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, "the body could not be read", http.StatusBadRequest)
		return
	}
	answer, fault := s.take(r, body)
	select {
	case <-time.After(fault.Delay):
	case <-r.Context().Done():
		return
	}
	if fault.LoseRequest || fault.LoseReply {
		panic(http.ErrAbortHandler) // closes the connection
	}
	w.Header().Set("Content-Type", "application/json;charset=utf-8")
	w.WriteHeader(answer.status)
	_ = json.MarshalWrite(w, answer.body)
}

func (s *Server) take(r *http.Request, body []byte) (reply, Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	switch fault := s.nextFault(); {
	case fault.LoseRequest:
		return reply{}, fault
	case fault.Code != "":
		return s.protocol.refusal(r, fault.Code), fault
	default:
		return s.protocol.answer(s, r, body), fault
	}
}

func (s *Server) deliver(phone, template, text string, values []string) {
	s.messages = append(s.messages, Message{s.now(), phone, template, values, "【" + s.account.Sign + "】" + text})
}
