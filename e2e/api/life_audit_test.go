package api_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// plantedErrors has a row for every check of the audit. Each is an UPDATE up to its shop_id;
// with no mend of its own, it is planted with + for ± and mended with -.
var plantedErrors = []struct{ finding, plant, mend string }{
	{"voucher {sale} has negative stock", "tb_seckill_voucher SET stock = stock ± -9, total = total ± -9 WHERE voucher_id = {sale} AND", ""},
	{"live orders of voucher {sale} do not add up", "tb_seckill_voucher SET stock = stock ± 1 WHERE voucher_id = {sale} AND", ""},
	{"user {buyer} holds two live orders", "tb_voucher_order SET status = status ± -3 WHERE id = {cancelled} AND", ""},
	{"order {cancelled} holds a unit that it should not",
		"tb_voucher_order SET live = 2 WHERE id = {cancelled} AND", "tb_voucher_order SET live = NULL WHERE id = {cancelled} AND"},
	{"order {gateway} has no voucher", "tb_voucher_order SET voucher_id = voucher_id ± 1000 WHERE id = {gateway} AND", ""},
	{"status and pay type of order {cancelled}", "tb_voucher_order SET pay_type = pay_type ± 4 WHERE id = {cancelled} AND", ""},
	{"events of order {paid} do not lead", "tb_voucher_order SET status = status ± 1 WHERE id = {paid} AND", ""},
	{"event of order {paid} has another amount", "tb_order_event SET amount = amount ± 1 WHERE order_id = {paid} AND", ""},
	{"balance of user {buyer} is negative or differs", "tb_balance SET amount = amount ± 1 WHERE", ""},
	{"user {buyer} has ledger entries but no balance", "tb_balance SET user_id = user_id ± 1000 WHERE", ""},
	{"order {paid} was not charged", "tb_balance_entry SET amount = amount ± 1 WHERE order_id = {paid} AND", ""},
	{"order {paid} was not charged", "tb_voucher_order SET status = status ± 4 WHERE id = {paid} AND", ""},
	{"order {gateway} does not have exactly the gateway payment", "tb_payment SET status = status ± 2 WHERE applied = 1 AND", ""},
	{"order {gateway} does not have exactly the gateway payment", "tb_payment SET applied = applied ± 1 WHERE transaction_id = 'T2' AND", ""},
	{"payment {owed} paid no order", "tb_payment SET status = status ± -1 WHERE applied = 0 AND", ""},
	{"payment {owed} has no order", "tb_payment SET order_id = order_id ± 1000000 WHERE applied = 0 AND", ""},
	{"ledger entry {entry} has no order", "tb_balance_entry SET order_id = order_id ± 1000000 WHERE kind = 'pay' AND", ""},
	{"terms of order {paid} are gone", "tb_voucher_order SET terms_version = terms_version ± 9 WHERE id = {paid} AND", ""},
	{"order {paid} holds a unit above", "tb_voucher_order SET live = live ± 1 WHERE id = {paid} AND", ""},
	{"order {lunch} holds a unit above", "tb_past_terms SET limit_per_buyer = limit_per_buyer ± -1 WHERE", ""},
	{"order {lunch} was redeemed at a branch, and is not", "tb_past_terms SET all_branches = all_branches ± -1 WHERE", ""},
	{"redemption of order {lunch} was taken off another", "tb_order_event SET branch_id = branch_id ± 1 WHERE move = 'undo' AND", ""},
	{"order {lunch} was redeemed outside its terms", "tb_order_event SET override = override ± -1 WHERE move = 'redeem' AND", ""},
	{"order {lunch} outlives its valid days", "tb_past_terms SET valid_days = valid_days ± -1 WHERE", ""},
	{"order {free} outlives its valid days", "tb_voucher SET valid_days = valid_days ± -1 WHERE pay_value = 0 AND", ""},
	{"order {free} was given away", "tb_voucher_order SET pay_value = pay_value ± 1 WHERE id = {free} AND", ""},
	{"wait for voucher {line} differs from its entries", "tb_line_entry SET order_id = order_id ± 1 WHERE voucher_id = {line} AND", ""},
	{"wait for voucher {draw} differs from the places", "tb_seckill_voucher SET waiting = waiting ± 1 WHERE voucher_id = {draw} AND", ""},
	{"voucher {draw} served a buyer out of turn", "tb_seckill_voucher SET front = front ± -1, waiting = waiting ± 1 WHERE voucher_id = {draw} AND", ""},
	{"won an order in a line, and does not have it", "tb_line_entry SET order_id = order_id ± 1000000 WHERE order_id <> 0 AND", ""},
	{"is of a draw, and no entry won it", "tb_seckill_voucher SET draw_step = draw_step ± 3 WHERE voucher_id = {sale} AND", ""},
	{"voucher {draw} gave user [0-9]+ the turn of another", "tb_line_entry SET user_id = user_id ± 1000 WHERE order_id <> 0 AND", ""},
	{"voucher {draw} passed a ticket over", "tb_line_entry SET place = place ± 1 WHERE order_id <> 0 AND", ""},
	{"voucher {draw} does not follow from its seed", "tb_draw SET seed = 'another' WHERE", "tb_draw SET seed = '{seed}' WHERE"},
	{"order {paid} has events but is gone",
		"tb_voucher_order SET id = 7 WHERE id = {paid} AND", "tb_voucher_order SET id = {paid} WHERE id = 7 AND"},
}

func TestAuditFindsEveryPlantedError(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(2)
	cancelled := l.win(sale)
	l.move(cancelled, "cancel").OK()
	paid, gateway := l.pay(l.win(sale)), l.order(l.shop.Ordinary())
	l.notify("paid", gateway, "T1").OK()
	l.notify("paid", gateway, "T2").OK()
	lunches := l.shop.Sale(1, M{"payValue": 0, "limitPerBuyer": 2, "validDays": 5, "allBranches": true, "closedDates": []string{l.today()}})
	lunch, east := l.buyer.BuyUnit(lunches, 2).OK().Text(""), l.shop.NewBranch("East")
	l.edit(lunches, M{"limitPerBuyer": 5, "validDays": nil, "closedDates": nil}).OK()
	east.Owner.Post(M{"orderId": lunch, "override": true}, "/shop/%d/redeem", east.ID).OK()
	atCounter(east, "redeem/undo", M{"orderId": lunch}).OK()
	free := l.order(l.shop.Ordinary(M{"payValue": 0, "validDays": 5}))
	line, draw := l.shop.Waitlist(0), l.shop.Draw(1, M{"endTime": l.Clock.Now().Add(time.Second)})
	l.queue(line, 2)[0].Leave(line).OK()
	l.enter(draw, 12) // another seed leaves these in order once in 479 million times
	l.Clock.Advance(time.Second)
	l.moveLines()
	names := strings.NewReplacer("{line}", fmt.Sprint(line), "{draw}", fmt.Sprint(draw), "{seed}", l.buyer.Get("/voucher/%d/draw", draw).Text("seed"),
		"{lunch}", lunch, "{free}", free, "{cancelled}", cancelled, "{paid}", paid, "{gateway}", gateway, "{sale}", fmt.Sprint(sale),
		"{buyer}", fmt.Sprint(l.view(paid).Int("userId")), "{owed}", fmt.Sprint(l.owed().Int("0.id")),
		"{entry}", fmt.Sprint(l.Int(t, "SELECT id FROM tb_balance_entry WHERE kind = 'pay'")))
	auditAfter := func(change, sign string) string {
		l.Exec(t, "UPDATE "+names.Replace(strings.ReplaceAll(change, "±", sign))+" shop_id = ?", l.shop.ID)
		findings, err := app.Audit(t.Context(), l.Config)
		require.NoError(t, err)
		return strings.Join(findings, "\n")
	}

	for _, e := range plantedErrors {
		assert.Regexp(t, fmt.Sprintf("shop %d: .*%s", l.shop.ID, names.Replace(e.finding)), auditAfter(e.plant, "+"))
		require.Empty(t, auditAfter(cmp.Or(e.mend, e.plant), "-"), e.finding)
	}
}

func TestAuditCommandExitsWithItsFinding(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	buyerID := l.view(l.pay(l.win(l.shop.Sale(1)))).Int("userId")
	env := []string{"VOUCHERD_DATA_DIR=" + l.Config.DataDir}
	if !l.Config.Database.Embedded() {
		env = append(env, "VOUCHERD_DATABASE_DSN="+l.Config.Database.DSN)
	}
	sound := Run(t, env, "audit")
	require.Zero(t, sound.Exit, sound.Stderr)

	l.Exec(t, "UPDATE tb_balance SET amount = 1 WHERE shop_id = ?", l.shop.ID)

	broken := Run(t, env, "audit")
	assert.Equal(t, 1, broken.Exit)
	assert.Contains(t, broken.Stdout, fmt.Sprintf("shop %d: the balance of user %d is negative or differs from its ledger\n", l.shop.ID, buyerID))
}
