package payment

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func FuzzDescribe(f *testing.F) {
	for _, body := range []string{"", "[", `{"amount": 79.9}`, `{"orderId": {"a": ["\ud800`, "\xff", string(make([]byte, 2*maxLogged))} {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, attr := range describe(body) {
			assert.LessOrEqual(t, utf8.RuneCountInString(attr.(string)), maxLogged)
		}
	})
}
