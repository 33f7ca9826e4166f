// Package sms sends text messages through an outside service: Aliyun, Tencent or the site's own webhook.
// Its errors can be logged, since none holds a message's values or a key.
package sms

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/voucherd/voucherd/config"
)

// timeout is room for a slow provider, and ends before a stopping server cuts its requests off.
const timeout = 7 * time.Second

// Sender delivers a login code to a phone. It sets its own time limit.
type Sender interface {
	Send(ctx context.Context, phone, code string) error
}

// Senders returns the senders that the settings turn on. Each one gets every code.
// A provider and the webhook together are one sender, so that a phone gets one message.
func Senders(cfg config.SMS, log *slog.Logger) []Sender {
	var senders []Sender
	switch provider := NewProvider(cfg); {
	case provider != nil && cfg.WebhookURL != "":
		senders = append(senders, fallbackSender{codeSender{provider, cfg.CodeTemplate}, newWebhook(cfg.WebhookURL), log})
	case provider != nil:
		senders = append(senders, codeSender{provider, cfg.CodeTemplate})
	case cfg.WebhookURL != "":
		senders = append(senders, newWebhook(cfg.WebhookURL))
	}
	if cfg.LogCodes {
		senders = append(senders, logSender{log})
	}
	return senders
}

// codeSender fills in the provider's template for login codes.
type codeSender struct {
	provider Provider
	template string
}

func (s codeSender) Send(ctx context.Context, phone, code string) error {
	return s.provider.SendTemplate(ctx, phone, Template{ID: s.template, Setting: "sms.code_template"}, Value{"code", code})
}

// fallbackSender turns to the webhook when the provider surely sent nothing. The two share one time limit.
type fallbackSender struct {
	provider, webhook Sender
	log               *slog.Logger
}

func (s fallbackSender) Send(ctx context.Context, phone, code string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := s.provider.Send(ctx, phone, code)
	if err == nil || errors.Is(err, ErrUnanswered) || ReasonOf(err).ConcernsPhone() {
		return err
	}
	if webhookErr := s.webhook.Send(ctx, phone, code); webhookErr != nil {
		return fmt.Errorf("%w; the webhook failed too: %w", err, webhookErr)
	}
	s.log.Log(ctx, LogLevel(err), "SMS went through the webhook instead", "err", err)
	return nil
}

type logSender struct{ log *slog.Logger }

func (s logSender) Send(ctx context.Context, phone, code string) error {
	s.log.InfoContext(ctx, "login code", "phone", phone, "code", code)
	return nil
}
