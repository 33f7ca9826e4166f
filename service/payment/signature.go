package payment

import (
	"fmt"
	"net/http"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/voucherd/voucherd/model"
)

var (
	errNoSecret     = model.Refuse(model.CodeUnauthorized, "未配置 payment.secret，不接受支付通知", "Notifications are refused: payment.secret is not set")
	errBadSignature = model.Refuse(model.CodeUnauthorized, "签名无效", "The signature is missing or wrong")

	// ErrStale refuses a notification that is rightly signed, but not just now.
	ErrStale = model.Refuse(model.CodeUnauthorized, "时间戳与服务器时间相差超过 5 分钟", "The timestamp is more than 5 minutes from the server's time")
)

// Verifier checks that a notification comes from whoever has payment.secret.
type Verifier struct {
	webhook *webhooks.Webhook // nil: notifications are refused
}

func NewVerifier(secret string) (*Verifier, error) {
	if secret == "" {
		return &Verifier{}, nil
	}
	webhook, err := webhooks.NewWebhook(secret)
	if err != nil {
		return nil, fmt.Errorf("payment.secret: %w", err)
	}
	return &Verifier{webhook}, nil
}

// Verify checks a notification's Standard Webhooks signature and timestamp.
func (s *Verifier) Verify(body []byte, headers http.Header) error {
	if s.webhook == nil {
		return errNoSecret
	}
	switch {
	case s.webhook.Verify(body, headers) == nil:
		return nil
	case s.webhook.VerifyIgnoringTimestamp(body, headers) == nil:
		return ErrStale
	default:
		return errBadSignature
	}
}
