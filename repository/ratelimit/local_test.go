package ratelimit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/model"
)

var twiceAMinute = Limit{Name: "test", Max: 2, Window: time.Minute, Refusal: model.Refuse(model.CodeRateLimited, "太多", "Too many")}

func TestALocalUseIsGivenBackOnlyToItsOwnWindow(t *testing.T) {
	now := time.Now()
	l, q := &local{now: func() time.Time { return now }, windows: map[string]window{}}, twiceAMinute.ForUser(1)
	useUp := func() (ends int64) {
		for range 2 {
			require.NoError(t, l.check(q))
			ends, _ = l.use(q)
		}
		_, err := l.use(q)
		require.ErrorIs(t, err, twiceAMinute.Refusal)
		return ends
	}
	first := useUp()
	now = now.Add(time.Minute)
	second := useUp()

	l.giveBack(q, first)
	assert.ErrorIs(t, l.check(q), twiceAMinute.Refusal)
	l.giveBack(q, second)
	assert.NoError(t, l.check(q))
}

func TestAFloodOfCallersLiftsNobodysLocalLimit(t *testing.T) {
	now := time.Now()
	l := &local{now: func() time.Time { return now }, windows: map[string]window{}}
	use := func(user int64) error {
		_, err := l.use(twiceAMinute.ForUser(user))
		return err
	}
	for user := range int64(maxLocalQuotas) {
		if err := use(user); err != nil {
			t.Fatal(user, err)
		}
	}
	assert.ErrorIs(t, use(-1), model.ErrBusy)
	l.sweep()
	assert.NoError(t, use(0))
	assert.ErrorIs(t, use(0), twiceAMinute.Refusal)

	now = now.Add(time.Minute)
	l.sweep()
	assert.NoError(t, use(-1))
	assert.Len(t, l.windows, 1)
}
