package repository

import (
	"fmt"
	"strings"

	"github.com/voucherd/voucherd/model"
)

// AddOrders inserts, in one statement, a copy of a new order for each holder.
// It lists the columns itself: GORM's Create would reflect on, and send, every field of every row.
func (s *ShopTx) AddOrders(o model.Order, holders []Holder) error {
	columns := "id, user_id, shop_id, voucher_id, title, pay_value, actual_value, status, create_time, update_time"
	shared := []any{s.shopID, o.VoucherID, o.Title, o.PayValue, o.ActualValue, int64(o.Status), o.CreateTime, o.UpdateTime}
	if o.Live != nil {
		columns, shared = columns+", live", append(shared, int64(*o.Live))
	}
	if o.DueTime != nil {
		columns, shared = columns+", pay_by, use_by, due_time", append(shared, o.PayBy, o.UseBy, o.DueTime)
	}
	spell := rowsAsValues
	if s.db.jsonTable && len(holders) >= minJSONRows {
		spell = rowsAsJSON
	}
	rows, args := spell(holders, shared)
	return s.tx.Exec("INSERT INTO tb_voucher_order ("+columns+") "+rows, args...).Error
}

func rowsAsValues(holders []Holder, shared []any) (rows string, args []any) {
	args = make([]any, 0, len(holders)*(2+len(shared)))
	for _, h := range holders {
		args = append(append(args, int64(h.ID), h.UserID), shared...)
	}
	row := ",(?,?" + strings.Repeat(",?", len(shared)) + ")"
	return "VALUES " + strings.Repeat(row, len(holders))[1:], args
}

// minJSONRows keeps small batches on VALUES: JSON_TABLE's temporary table pays off only for a crowd.
const minJSONRows = 16

// rowsAsJSON sends the shared values once, not in every row.
func rowsAsJSON(holders []Holder, shared []any) (rows string, args []any) {
	var pairs []byte
	for _, h := range holders {
		pairs = fmt.Appendf(pairs, ",[%d,%d]", int64(h.ID), h.UserID)
	}
	return "SELECT h.id, h.user_id" + strings.Repeat(",?", len(shared)) +
			" FROM JSON_TABLE(?, '$[*]' COLUMNS (id BIGINT PATH '$[0]', user_id BIGINT PATH '$[1]')) h",
		append(shared, "["+string(pairs[1:])+"]")
}
