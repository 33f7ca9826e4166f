package report

import (
	"fmt"

	"github.com/voucherd/voucherd/model"
)

const (
	eachVoucher = "SELECT v.shop_id, v.id FROM tb_voucher v WHERE "
	itsEnding   = "SELECT 1 FROM tb_ending n WHERE n.shop_id = v.shop_id AND n.voucher_id = "
	shopWork    = "SELECT 1 FROM tb_outbox w WHERE w.shop_id = v.shop_id AND w.kind = "
)

// A voucher of status 3 is withdrawn. The ending of voucher 0 is its shop's.
var endingChecks = []check{
	{"voucher %d was withdrawn, and has another status", eachVoucher + "v.status <> 3 AND EXISTS (" + itsEnding + "v.id)"},
	{"voucher %d has the status withdrawn, and no record of that", eachVoucher + "v.status = 3 AND NOT EXISTS (" + itsEnding + "v.id)"},
	{"voucher %d is withdrawn, and has an unpaid or unused order that nothing ends",
		eachVoucher + "v.status = 3 AND NOT EXISTS (" + shopWork + `'withdraw_voucher') AND EXISTS (
			SELECT 1 FROM tb_voucher_order o [ix_order_voucher] WHERE o.shop_id = v.shop_id AND o.voucher_id = v.id AND o.status <= 2)`},
	{"voucher %d is of a closed shop, and nothing withdraws it",
		eachVoucher + "v.status <> 3 AND EXISTS (" + itsEnding + "0) AND NOT EXISTS (" + shopWork + "'close_shop')"},
}

// undoCheck allows a second more than the window, since SQLite counts time in fractions of a day.
func (r *Reports) undoCheck() check {
	seconds := "(julianday(u.create_time) - julianday(e.create_time)) * 86400"
	if r.db.IsMySQL() {
		seconds = "TIMESTAMPDIFF(SECOND, e.create_time, u.create_time)"
	}
	return check{"a redemption of order %d was undone late, and without a reason", fmt.Sprintf(
		`SELECT u.shop_id, u.order_id FROM tb_order_event u WHERE u.move = 'undo' AND u.reason = '' AND NOT EXISTS (
			SELECT 1 FROM tb_order_event e [ix_event_order] WHERE e.shop_id = u.shop_id AND e.order_id = u.order_id
			AND e.move = 'redeem' AND e.id < u.id AND %s < %d)`, seconds, int(model.UndoWindow.Seconds())+1)}
}
