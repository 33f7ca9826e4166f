package order

import (
	"fmt"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// InsertAtCommit inserts a copy of a new order for each holder when the transaction commits, in one statement.
// It lists the columns itself: GORM's Create would reflect on, and send, every field of every row.
func (r *Writer) InsertAtCommit(tx *sqldb.ShopTx, o model.Order, holders []model.Holder) {
	columns := "id, user_id, shop_id, voucher_id, title, pay_value, actual_value, status, create_time, update_time"
	shared := []any{tx.ShopID(), o.VoucherID, o.Title, o.PayValue, o.ActualValue, int64(o.Status), o.CreateTime, o.UpdateTime}
	if o.Live != nil {
		columns, shared = columns+", live", append(shared, int64(*o.Live))
	}
	if o.DueTime != nil {
		columns, shared = columns+", pay_by, use_by, due_time", append(shared, o.PayBy, o.UseBy, o.DueTime)
	}
	format := rowsAsValues
	if r.db.HasJSONTable() && len(holders) >= minJSONRows {
		format = rowsAsJSON
	}
	rows, args := format(holders, shared)
	tx.DeferToCommit(sqldb.Statement{SQL: "INSERT INTO tb_voucher_order (" + columns + ") " + rows, Args: args})
}

func rowsAsValues(holders []model.Holder, shared []any) (rows string, args []any) {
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
func rowsAsJSON(holders []model.Holder, shared []any) (rows string, args []any) {
	var pairs []byte
	for _, h := range holders {
		pairs = fmt.Appendf(pairs, ",[%d,%d]", int64(h.ID), h.UserID)
	}
	return "SELECT h.id, h.user_id" + strings.Repeat(",?", len(shared)) +
			" FROM JSON_TABLE(?, '$[*]' COLUMNS (id BIGINT PATH '$[0]', user_id BIGINT PATH '$[1]')) h",
		append(shared, "["+string(pairs[1:])+"]")
}
