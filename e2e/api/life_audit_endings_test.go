package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestAuditFindsWhatAnEndingOrALateUndoLeftWrong(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	relisted, unrecorded, unfinished := l.shop.Ordinary(), l.shop.Ordinary(), l.shop.Ordinary()
	inTime, late := l.redeemed(l.order(relisted)), l.redeemed(l.order(relisted))
	l.after(10 * time.Minute)
	l.undoAs(l.shop.Cashier, M{"orderId": inTime}).OK()
	l.after(2 * time.Second)
	l.undoAs(l.shop.Owner, M{"orderId": late, "reason": "Mistake"}).OK()
	l.closeShop(l.shop, nil)
	l.Clock.Advance(recheckAfter)
	l.AwaitOutbox()
	findings, err := app.Audit(t.Context(), l.Config)
	require.NoError(t, err)
	require.Empty(t, findings)

	l.Exec(t, "UPDATE tb_voucher SET status = 1 WHERE shop_id = ? AND id = ?", l.shop.ID, relisted)
	l.Exec(t, "DELETE FROM tb_ending WHERE shop_id = ? AND voucher_id = ?", l.shop.ID, unrecorded)
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: unfinished, Count: 1, PerTime: 1, Start: l.Clock.Now()})
	l.Exec(t, "UPDATE tb_order_event SET reason = '' WHERE shop_id = ?", l.shop.ID)

	findings, err = app.Audit(t.Context(), l.Config)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{
		fmt.Sprintf("shop %d: voucher %d was withdrawn, and has another status", l.shop.ID, relisted),
		fmt.Sprintf("shop %d: voucher %d is of a closed shop, and nothing withdraws it", l.shop.ID, relisted),
		fmt.Sprintf("shop %d: voucher %d has the status withdrawn, and no record of that", l.shop.ID, unrecorded),
		fmt.Sprintf("shop %d: voucher %d is withdrawn, and has an unpaid or unused order that nothing ends", l.shop.ID, unfinished),
		fmt.Sprintf("shop %d: a redemption of order %s was undone late, and without a reason", l.shop.ID, late),
	}, findings)
}
