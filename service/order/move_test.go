package order

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/model"
)

func TestMoveThatFreesAUnitNeedsTheStockRowLocked(t *testing.T) {
	won := model.NewOrder(&model.Voucher{Type: model.VoucherSeckill}, time.Now())
	_, err := new(Tx).Move(won, model.Act{Move: model.MoveCancel})
	assert.ErrorIs(t, err, errNotLocked)
}
