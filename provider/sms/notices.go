package sms

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/voucherd/voucherd/config"
)

// Topic is what a notice is about. Each has a template of its own.
type Topic int

const (
	Won Topic = iota
	WonFree
	Closed
	Reminder
)

// Notice is a message other than a login code, both as text and as a template's values.
type Notice struct {
	Topic Topic
	Phone string

	ID, Kind, Text string // for sms.notice_url

	Title  string  // a template's first variable, as its owner typed it
	Values []Value // the others, of at most 6 characters each
}

// Notices sends each topic one way: by its template if it has one, and otherwise to sms.notice_url.
// There is no fallback between the two, since neither would know the other's message for a repeat.
type Notices struct {
	provider    Provider
	templates   map[Topic]Template
	titleLength int
	receiver    webhook
}

func NewNotices(cfg config.SMS) *Notices {
	return &Notices{
		provider: NewProvider(cfg),
		templates: map[Topic]Template{
			Won:      {cfg.WonTemplate, "sms.won_template"},
			WonFree:  {cfg.WonFreeTemplate, "sms.won_free_template"},
			Closed:   {cfg.ClosedTemplate, "sms.closed_template"},
			Reminder: {cfg.ReminderTemplate, "sms.reminder_template"},
		},
		titleLength: cmp.Or(cfg.TitleLength, titleLengths[cfg.Provider]),
		receiver:    newWebhook(cfg.NoticeURL).keepingConnections(),
	}
}

// Sends reports whether the settings give the topic a way to a phone.
func (s *Notices) Sends(topic Topic) bool { return s.ByTemplate(topic) || s.receiver.url != "" }

// ByTemplate reports whether the topic goes through the provider, which would take a repeated call for a new message.
func (s *Notices) ByTemplate(topic Topic) bool { return s.templates[topic].ID != "" }

// Send sets its own time limit. Its errors are those of a Provider.
func (s *Notices) Send(ctx context.Context, n Notice) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if !s.ByTemplate(n.Topic) {
		return s.post(ctx, n)
	}
	send := func(title string) error {
		return s.provider.SendTemplate(ctx, n.Phone, s.templates[n.Topic], append([]Value{{"title", title}}, n.Values...)...)
	}
	title := fitTitle(n.Title, s.titleLength)
	err := send(title)
	if blamesValue(err) && title != plainTitle { // the providers do not publish their forbidden words
		return send(plainTitle)
	}
	return err
}

func (s *Notices) post(ctx context.Context, n Notice) error {
	err := s.receiver.post(ctx, map[string]string{"id": n.ID, "phone": n.Phone, "kind": n.Kind, "text": n.Text})
	if errors.Is(err, statusError(http.StatusUnprocessableEntity)) {
		return &refusal{reason: PhoneBlocked, text: err.Error()}
	}
	return err
}
