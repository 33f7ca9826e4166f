// Package message tells buyers about sales: by SMS through the outbox, and by a calendar file.
package message

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/provider/sms"
	"github.com/voucherd/voucherd/service/outbox"
)

// kind is how one kind of message is sent.
type kind struct {
	name    string // in the metrics, and for sms.notice_url
	topic   sms.Topic
	workers int
	// life is the longest that a message is tried. It ends before the outbox would give up, so none waits for the admin.
	life     time.Duration
	maxPause time.Duration
}

// With a provider that answers in a second, one instance's 64 workers reach 10,000 phones in under three minutes.
var kinds = map[model.WorkKind]kind{
	model.MessageWon:      {name: "won", topic: sms.Won, workers: 64, life: 24 * time.Hour, maxPause: 30 * time.Second},
	model.MessageReminder: {name: "reminder", topic: sms.Reminder, workers: 64, life: 24 * time.Hour, maxPause: 15 * time.Second},
	model.MessageClosed:   {name: "closed", topic: sms.Closed, workers: 16, life: 6 * time.Hour, maxPause: 5 * time.Minute},
}

const (
	// spacing keeps an instance to half of the 3,000 calls a second that Tencent allows an account.
	spacing = 100 * time.Millisecond
	// A try reads for up to readTimeout, and the provider has 7 s.
	readTimeout, tryTimeout = 3 * time.Second, 10 * time.Second
	// phonePause outlasts a provider's shortest limit on a phone, and phoneTries is how often that is waited for.
	phonePause, phoneTries = time.Minute, 3
	// inDoubt starts the stored failure of a message that may have reached its phone in some try.
	inDoubt = "may have been sent; last try: "
)

// How a message ended.
const (
	sent       = "sent"
	late       = "late"
	refused    = "refused"
	unanswered = "unanswered"
	notSetUp   = "not_set_up"
)

// Courier delivers the outbox's messages, or drops them once they are of no use.
type Courier struct {
	composer *Composer
	notices  *sms.Notices
	clock    model.Clock
	log      *slog.Logger
	ended    *prometheus.CounterVec
	logged   rate.Sometimes // since a wrong set-up fails every message
}

func NewCourier(composer *Composer, notices *sms.Notices, clock model.Clock, log *slog.Logger, metrics prometheus.Registerer) *Courier {
	ended := promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "voucherd_messages_total", Help: "Messages that this instance sent or dropped.",
	}, []string{"kind", "result"})
	for _, k := range kinds { // so that an alert has its series from the start
		for _, result := range []string{sent, late, refused, unanswered, notSetUp} {
			ended.WithLabelValues(k.name, result)
		}
	}
	return &Courier{composer, notices, clock, log, ended, rate.Sometimes{Interval: time.Second}}
}

// Sends reports whether the settings give a kind of message a way to a phone.
func (c *Courier) Sends(name model.WorkKind) bool {
	k, known := kinds[name]
	return known && c.notices.Sends(k.topic)
}

// Kinds has those that are not set up too, so that what was queued under other settings is cleared away.
func (c *Courier) Kinds() (all []outbox.Kind) {
	for name, k := range kinds {
		all = append(all, outbox.Kind{Name: name, Workers: k.workers, Spacing: spacing, Timeout: tryTimeout, Do: c.deliver})
	}
	return all
}

func (c *Courier) deliver(ctx context.Context, w model.Work) (time.Duration, error) {
	k := kinds[w.Kind]
	result, err := c.try(ctx, k, w)
	if result != "" {
		c.ended.WithLabelValues(k.name, result).Inc()
		return 0, nil
	}
	pause := min(time.Second<<min(w.Failures, 16), k.maxPause)
	if sms.ReasonOf(err).ConcernsPhone() {
		pause = phonePause
	}
	if mayHaveArrived(w) || errors.Is(err, sms.ErrUnanswered) {
		err = fmt.Errorf("%s%w", inDoubt, err)
	}
	return pause, err
}

func mayHaveArrived(w model.Work) bool { return strings.HasPrefix(w.Failure, inDoubt) }

// try returns how the message ended, or else why it needs another try.
func (c *Courier) try(ctx context.Context, k kind, w model.Work) (result string, _ error) {
	if c.clock.Now().Sub(w.CreateTime) >= k.life {
		return late, nil
	}
	read, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	notice, err := c.composer.compose(read, w)
	switch {
	case errors.Is(err, errLate), errors.Is(err, model.ErrNotFound):
		return late, nil
	case err != nil:
		return "", err
	case !c.notices.Sends(notice.Topic):
		return notSetUp, nil
	}
	notice.ID, notice.Kind = k.name+":"+w.Subject, k.name
	// A stopping instance finishes the call, since one that is cut off may or may not have sent the message.
	if err = c.notices.Send(context.WithoutCancel(ctx), notice); err == nil {
		return sent, nil
	}
	result = c.resultOfFailure(w, notice.Topic, err)
	if result != "" || sms.ReasonOf(err) == sms.WrongSetUp { // the outbox warns of those that are tried again
		c.logged.Do(func() {
			c.log.Log(ctx, sms.LogLevel(err), "SMS failed", "kind", k.name, "phone", model.Phone(notice.Phone).Masked(), "err", err)
		})
	}
	return result, err
}

// resultOfFailure is "" if the message is to be tried again.
func (c *Courier) resultOfFailure(w model.Work, topic sms.Topic, err error) string {
	switch reason := sms.ReasonOf(err); {
	case (reason == sms.PhoneMinuteLimit || reason == sms.PhoneLimit) && w.Failures < phoneTries:
		return "" // the buyer may just have had a login code
	case reason.ConcernsPhone():
		return refused
	case !errors.Is(err, sms.ErrUnanswered) || !c.notices.ByTemplate(topic):
		return ""
	case topic == sms.Won && !mayHaveArrived(w):
		return "" // a second copy is better than a unit lost for not knowing
	}
	return unanswered
}
