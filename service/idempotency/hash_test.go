package idempotency

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type topUp struct {
	BuyerID int64 `json:"buyerId"`
	Amount  int64 `json:"amount"`
}

func hashOf(t testing.TB, route string, body any) string {
	t.Helper()
	sum, err := hash(route, body)
	require.NoError(t, err)
	return sum
}

// storedHash is how the keys that are already in databases were hashed.
func storedHash(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", values)))
}

func FuzzHashOfPositionalFieldsIsTheStoredOne(f *testing.F) {
	f.Add("100元代金券 \"半价\"\n\\ <&> 🎫\u2028\u200d\x7f", int64(math.MaxInt64), int64(-62135596800000), true)
	f.Add("", int64(0), int64(0), false)
	f.Fuzz(func(t *testing.T, text string, a, b int64, flag bool) {
		if !utf8.ValidString(text) { // forms refuse it
			return
		}
		assert.Equal(t, storedHash(a), hashOf(t, "buy", map[string]any{"voucherId": a}))
		assert.Equal(t, storedHash(a, b), hashOf(t, "top-up", topUp{a, b}))
		assert.Equal(t, storedHash(a, b), hashOf(t, "restock", map[string]any{"voucherId": a, "delta": b}))
		assert.Equal(t, storedHash(a, flag), hashOf(t, "redeem", map[string]any{"orderId": a, "collected": flag}))
		assert.Equal(t, storedHash(1, text, "sub", "rules", a, b, 2, 3, 4, 5, 6, 7), hashOf(t, "publish", map[string]any{
			"type": 1, "title": text, "subTitle": "sub", "rules": "rules", "payValue": a, "actualValue": b, "status": 2,
			"payWithin": 3, "stock": 4, "useBy": 5, "beginTime": 6, "endTime": 7,
		}))
	})
}

func TestHashSurvivesRenamedTypesReorderedFieldsAndAnUnusedNewField(t *testing.T) {
	type fen int32
	type laterTopUp struct {
		Note  string   `json:"note"`
		Money fen      `json:"amount"`
		Tags  []string `json:"tags"`
		Who   uint64   `json:"buyerId"`
	}
	assert.Equal(t, hashOf(t, "top-up", topUp{42, 10000}), hashOf(t, "top-up", laterTopUp{Who: 42, Money: 10000}))

	text, err := canonical("top-up", laterTopUp{Who: 42, Money: 10000, Tags: []string{"a"}, Note: "cash"})
	require.NoError(t, err)
	assert.Equal(t, `[]interface {}{42, 10000}{"note":"cash","tags":["a"]}`, text)
}

func TestNamedFieldsAreSortedAtEveryDepthAndKeepEveryDigit(t *testing.T) {
	type hours struct {
		To   string `json:"to"`
		From string `json:"from"`
		Days []int  `json:"days"`
	}
	text, err := canonical("a new route", struct {
		OrderID int64   `json:"orderId"`
		Hours   []hours `json:"hours"`
	}{1<<60 + 1, []hours{{To: "14:00", From: "11:00"}}})
	require.NoError(t, err)
	assert.Equal(t, `[]interface {}{}{"hours":[{"from":"11:00","to":"14:00"}],"orderId":1152921504606846977}`, text)
}

func TestBodyThatLostAPositionalFieldIsAnError(t *testing.T) {
	_, err := hash("top-up", struct {
		BuyerID int64 `json:"buyerId"`
		Fen     int64 `json:"fen"`
	}{42, 10000})
	assert.ErrorContains(t, err, `field "amount" of a top-up request`)
}
