package api_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func (l *life) undoAs(staff *Client, body M) *Reply {
	return staff.Post(body, "/shop/%d/redeem/undo", l.shop.ID)
}

// redeemed has the cashier redeem an order, and collect its price if it is unpaid.
func (l *life) redeemed(id string) string {
	l.t.Helper()
	l.counter("redeem", M{"code": l.code(id), "collected": l.status(id) == isUnpaid}).OK()
	return id
}

func TestOnlyAnOwnerWithAReasonUndoesLate(t *testing.T) {
	l := startLife(t)
	owner, cashier, id := l.shop.Owner, l.shop.Cashier, l.redeemed(l.pay(l.order(l.shop.Ordinary())))
	l.undoAs(cashier, M{"orderId": id, "reason": "Wrong table", "refund": true}).Refused("forbidden")
	l.undoAs(owner, M{"orderId": id, "refund": true}).Invalid("reason")
	l.undoAs(cashier, M{"orderId": id, "reason": "Wrong table"}).OK()
	l.redeemed(id)
	l.after(11 * time.Minute)

	l.undoAs(cashier, M{"orderId": id, "reason": "Wrong table"}).Refused("wrong_state")
	l.undoAs(owner, M{"orderId": id}).Refused("wrong_state")
	l.undoAs(owner, M{"orderId": id, "reason": "　"}).Refused("wrong_state")
	l.undoAs(owner, M{"orderId": id, "reason": strings.Repeat("长", 201)}).Invalid("reason")
	reason := strings.Repeat("🎫", 200)
	assert.True(t, l.undoAs(owner, M{"orderId": id, "reason": reason}).OK().Bool("redeemable"))

	assert.Equal(t, []any{"undo", reason, nil}, l.lastEvent(id, "move", "reason", "withdrawn"))
	l.undoAs(owner, M{"orderId": id, "reason": "Again", "refund": true}).Refused("wrong_state")
	assert.Equal(t, isPaid, l.status(id))
}

func TestLateUndoRefundsOnItsOwnDayAndLeavesTheClosedOne(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(4, M{"limitPerBuyer": 4})
	unit := func(n int) string { return l.buyer.BuyUnit(sale, n).OK().Text("") }
	prepaid, cash, online, sentBack := l.redeemed(l.pay(unit(1))), l.redeemed(unit(2)), unit(3), unit(4)
	for _, id := range []string{online, sentBack} {
		l.tell(id, "paid T1")
		l.redeemed(id)
	}
	l.notify("refunded", sentBack, "T1-"+sentBack).Refused("wrong_state")
	first := l.today()
	l.after(48 * time.Hour)
	l.summarize()
	closed := l.statement(first).Data

	var handBack []any
	for _, id := range []string{prepaid, cash, online, sentBack} {
		owner, body := l.shop.Owner.With("Idempotency-Key", id), M{"orderId": id, "reason": "Food poisoning", "refund": true}
		ticket := l.undoAs(owner, body).OK()
		handBack = append(handBack, ticket.At("handBack"))
		assert.Equal(t, l.status(id), ticket.Int("status"))
		assert.Equal(t, ticket.Data, l.undoAs(owner, body).OK().Data)
		l.undoAs(owner, M{"orderId": id, "reason": "Food poisoning"}).Invalid("Idempotency-Key")
	}

	assert.Equal(t, []int64{isRefunded, isCancelled, isRefunding, isRefunded}, l.statuses(prepaid, cash, online, sentBack))
	assert.Equal(t, []any{nil, float64(Price), nil, nil}, handBack)
	assert.Equal(t, []int64{Price, 4}, []int64{l.balance(), l.Stock(sale)})
	assert.Equal(t, []any{online}, l.owed().Each("", "orderId"))
	assert.Equal(t, []any{"refund", "Food poisoning"}, l.lastEvent(prepaid, "move", "reason"))
	l.after(time.Hour)
	l.summarize()
	assert.Equal(t, closed, l.statement(first).Data)
	today := l.statement(l.today())
	assert.Equal(t, []any{booked(-4), booked(3), booked(-1)}, []any{today.At("0.redeemed"), today.At("0.refunded"), today.At("0.paidBy.counter")})
}

func TestLateUndoPastTheUseByDateEndsInARefund(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary(M{"useBy": l.Clock.Now().Add(time.Hour)})
	swept, refunded := l.redeemed(l.pay(l.order(voucher))), l.redeemed(l.pay(l.order(voucher)))
	l.after(2 * time.Hour)

	assert.False(t, l.undoAs(l.shop.Owner, M{"orderId": swept, "reason": "Never served"}).OK().Bool("redeemable"))
	l.undoAs(l.shop.Owner, M{"orderId": refunded, "reason": "Never served", "refund": true}).OK()
	l.after(0)

	assert.Equal(t, []int64{isRefunded, isRefunded}, l.statuses(swept, refunded))
	assert.EqualValues(t, 2*Price, l.balance())
}

func TestBranchOwnerUndoesLateButOnlyTheHeadRefunds(t *testing.T) {
	l := startLife(t)
	east, voucher := l.shop.NewBranch("East"), l.shop.Ordinary(M{"allBranches": true})
	first, second, atHead := l.pay(l.order(voucher)), l.pay(l.order(voucher)), l.redeemed(l.pay(l.order(voucher)))
	atCounter(east, "redeem", M{"code": l.code(first)}).OK()
	atCounter(east, "redeem", M{"code": l.code(second)}).OK()
	l.after(time.Hour)
	inEast := func(id string, refund bool) *Reply {
		return east.Owner.Post(M{"orderId": id, "reason": "Mistake", "refund": refund}, "/shop/%d/redeem/undo", east.ID)
	}

	inEast(atHead, false).Refused("wrong_state")
	inEast(first, true).Refused("forbidden")
	inEast(first, false).OK()
	l.undoAs(l.shop.Owner, M{"orderId": second, "reason": "Mistake", "refund": true}).OK()

	assert.Equal(t, []int64{isPaid, isRefunded, isRedeemed}, l.statuses(first, second, atHead))
}

func TestUndoWithoutAReasonKeepsItsStoredHash(t *testing.T) {
	l := startLife(t)
	id := l.redeemed(l.order(l.shop.Ordinary()))
	l.undoAs(l.shop.Cashier.With("Idempotency-Key", "k"), M{"orderId": id, "reason": "", "refund": false}).OK()

	stored := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, `[]interface {}{}{"orderId":%q}`, id)))
	assert.Equal(t, []string{stored}, Column[string](t, l.SQL, "SELECT request_hash FROM tb_idempotency WHERE route = 'undo'"))
}
