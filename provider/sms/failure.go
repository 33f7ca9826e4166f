package sms

import (
	"errors"
	"log/slog"
)

// ErrUnanswered wraps a failure after which the message may still arrive.
var ErrUnanswered = errors.New("the provider did not say whether it sent the message")

// Reason is why a provider refused a message, as far as the person who waits for it cares.
type Reason int

const (
	Other Reason = iota
	WrongSetUp
	SiteRateLimit // calls a second
	SiteDayLimit
	SiteMonthLimit
	PhoneMinuteLimit // or a shorter one
	PhoneHourLimit
	PhoneDayLimit
	PhoneLimit // the provider does not say which
	PhoneInvalid
	PhoneBlocked
)

// ConcernsPhone is true of the refusals that protect a phone's owner, which no other route should get around.
func (r Reason) ConcernsPhone() bool { return r >= PhoneMinuteLimit }

// refusal is a provider's word that it sent nothing.
type refusal struct {
	reason   Reason
	text     string
	badValue bool
}

func (r *refusal) Error() string { return r.text }

// ReasonOf returns Other for any error but a provider's refusal.
func ReasonOf(err error) Reason {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.reason
	}
	return Other
}

func blamesValue(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.badValue
}

// LogLevel makes an error of the failures that last until the site's operator acts.
func LogLevel(err error) slog.Level {
	if ReasonOf(err) == WrongSetUp {
		return slog.LevelError
	}
	return slog.LevelWarn
}
