package payment

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/voucherd/voucherd/model"
)

// maxLogged is the most characters of one value in the log: several times a whole notification.
const maxLogged = 1000

// LogRefusal logs what can be read of a signed notification, if err refuses it.
// The gateway may never send it again, and the log is then the only trace of the money.
func (s *Payments) LogRefusal(body []byte, err error) {
	if refusal := model.AsError(err); refusal != nil {
		s.log.Warn("a gateway's notification was refused", append([]any{"why", refusal.Message.En}, describe(body)...)...)
	}
}

// describe returns a notification's fields as they were sent, whatever their types. If it is no JSON object, it returns the text.
func describe(body []byte) []any {
	var sent struct{ Type, OrderID, TransactionID, Amount, PayType jsontext.Value }
	err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &sent, json.MatchCaseInsensitiveNames(true))
	text := func(value []byte) string { return fmt.Sprintf("%.*s", maxLogged, bytes.Trim(value, `"`)) }
	attrs := []any{"type", text(sent.Type), "order", text(sent.OrderID), "payType", text(sent.PayType),
		"transaction", text(sent.TransactionID), "amount", text(sent.Amount)}
	if err != nil || sent.OrderID == nil || sent.TransactionID == nil || sent.Amount == nil { // perhaps under other names
		attrs = append(attrs, "body", text(body))
	}
	return attrs
}
