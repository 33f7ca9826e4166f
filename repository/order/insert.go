package order

import (
	"fmt"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Placed is new orders of one voucher: a copy of Order for each holder, with that holder's ID and unit.
type Placed struct {
	Order   model.Order
	Holders []model.Holder
}

// InsertAtCommit inserts new orders when the transaction commits, in one statement.
// It lists the columns itself: GORM's Create would reflect on, and send, every field of every row.
func (r *Writer) InsertAtCommit(tx *sqldb.ShopsTx, placed []Placed) {
	columns := "id, user_id, live, shop_id, voucher_id, title, pay_value, actual_value, status, terms_version, create_time, update_time"
	deadlines := slices.ContainsFunc(placed, func(p Placed) bool { return p.Order.DueTime != nil })
	if deadlines {
		columns += ", pay_by, use_by, due_time"
	}
	paid := slices.ContainsFunc(placed, func(p Placed) bool { return p.Order.PayTime != nil })
	if paid {
		columns += ", pay_type, pay_time"
	}
	sharedValues := func(o *model.Order) []any {
		values := []any{o.ShopID, o.VoucherID, o.Title, o.PayValue, o.ActualValue, int64(o.Status), o.TermsVersion, o.CreateTime, o.UpdateTime}
		if deadlines {
			values = append(values, orNull(o.PayBy), orNull(o.UseBy), orNull(o.DueTime))
		}
		if paid {
			values = append(values, int64(o.PayType), orNull(o.PayTime))
		}
		return values
	}
	if p := placed[0]; r.db.HasJSONTable() && len(placed) == 1 && len(p.Holders) >= minJSONRows {
		rows, args := rowsAsJSON(p.Holders, sharedValues(&p.Order))
		tx.DeferToCommit(sqldb.Statement{SQL: "INSERT INTO tb_voucher_order (" + columns + ") " + rows, Args: args})
		return
	}
	var rows []row
	for i := range placed {
		shared := sharedValues(&placed[i].Order)
		for _, h := range placed[i].Holders {
			rows = append(rows, row{h, shared})
		}
	}
	tx.DeferToCommit(sqldb.Insert("tb_voucher_order", columns, rows, func(args []any, r *row) []any {
		var live any // NULL for an ordinary voucher
		if r.Unit != 0 {
			live = int64(r.Unit)
		}
		return append(append(args, int64(r.ID), r.UserID, live), r.shared...)
	}))
}

type row struct {
	model.Holder
	shared []any
}

// orNull spares the driver the reflection that a pointer would cost it in every row.
func orNull[T any](value *T) any {
	if value == nil {
		return nil
	}
	return *value
}

// minJSONRows keeps small batches on VALUES: JSON_TABLE's temporary table pays off only for a crowd.
const minJSONRows = 16

// rowsAsJSON sends the shared values once, not in every row.
func rowsAsJSON(holders []model.Holder, shared []any) (rows string, args []any) {
	var own []byte
	for _, h := range holders {
		own = fmt.Appendf(own, ",[%d,%d,%d]", int64(h.ID), h.UserID, h.Unit)
	}
	return "SELECT h.id, h.user_id, NULLIF(h.unit, 0)" + strings.Repeat(",?", len(shared)) +
			" FROM JSON_TABLE(?, '$[*]' COLUMNS (id BIGINT PATH '$[0]', user_id BIGINT PATH '$[1]', unit INT PATH '$[2]')) h",
		append(shared, "["+string(own[1:])+"]")
}
