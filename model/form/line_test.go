package form

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/model"
)

func TestWaitingListOpensAgainOnlyOnceAllOfItHasBeenTold(t *testing.T) {
	now := time.Now()
	open := model.Voucher{EndTime: new(now.Add(time.Hour)), Line: model.Line{Waitlist: true}}
	for _, over := range []model.Voucher{{EndTime: open.EndTime}, {EndTime: &now, Line: open.Line}} {
		assert.NoError(t, KeepLine(&over, &open, now))
		over.Waiting = 1
		assert.ErrorIs(t, KeepLine(&over, &open, now), model.ErrBusy)
		assert.NoError(t, KeepLine(&over, &over, now))
	}
}
