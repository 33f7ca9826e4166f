package httpx

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

func FuzzDecodeAcceptsOrExplains(f *testing.F) {
	for _, body := range []string{
		`{"title":"券","stock":"100","beginTime":"2026-11-11 10:00","payValue":1.0}`, "\uFEFF{}", `{"stock":[1]}`, `{"stock":1e3}`,
		`{"title":"\ud800"}`, `{"useBy":null,"USE_BY":""}`, `{"stock":`,
	} {
		f.Add([]byte(body))
	}
	options := decodingIn(time.UTC)
	f.Fuzz(func(t *testing.T, body []byte) {
		var in form.Voucher
		err := decode(body, &in, options)
		if err == nil {
			assert.False(t, in.Stock.Given && in.Stock.Null)
			return
		}
		refusal := model.AsError(err)
		require.NotNil(t, refusal, err)
		assert.Contains(t, []model.Code{model.CodeBadRequest, model.CodeInvalid}, refusal.Code)
		assert.Equal(t, refusal.Code == model.CodeInvalid, refusal.Field != "")
	})
}

func FuzzParseIntNeverRounds(f *testing.F) {
	for _, text := range []string{"100", "-1", "100.0", "79.9", "1e3", "9007199254740993", "1.000", "1,000", ".0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if n, ok := parseInt(text); ok {
			exact, err := strconv.ParseFloat(form.Narrow(text), 64)
			require.NoError(t, err)
			assert.Equal(t, exact, float64(n))
		}
	})
}
