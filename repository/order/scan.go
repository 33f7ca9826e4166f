package order

import (
	"database/sql"
	"time"

	"github.com/voucherd/voucherd/model"
)

// Columns is the SELECT list that Scan reads.
const Columns = "id, shop_id, user_id, voucher_id, title, pay_value, actual_value, status, pay_type, live, " +
	"pay_by, use_by, due_time, create_time, pay_time, use_time, refund_time, update_time, terms_version"

// Scan reads rows of Columns. It is for batches, where GORM's reflection would cost more than the query.
func Scan(rows *sql.Rows) ([]model.Order, error) {
	// database/sql falls back on reflection for any other types than these.
	var (
		o                                                   model.Order
		status, payType, live                               integer
		payBy, useBy, dueTime, payTime, useTime, refundTime sql.NullTime
	)
	row := []any{
		(*integer)(&o.ID), (*integer)(&o.ShopID), (*integer)(&o.UserID), (*integer)(&o.VoucherID), &o.Title,
		(*integer)(&o.PayValue), (*integer)(&o.ActualValue), &status, &payType, &live,
		&payBy, &useBy, &dueTime, &o.CreateTime, &payTime, &useTime, &refundTime, &o.UpdateTime, (*integer)(&o.TermsVersion),
	}
	var orders []model.Order
	for rows.Next() {
		if err := rows.Scan(row...); err != nil {
			return nil, err
		}
		o.Status, o.PayType, o.Live = model.OrderStatus(status), model.PayType(payType), nil
		if live != 0 {
			o.Live = new(int(live))
		}
		o.PayBy, o.UseBy, o.DueTime = timeOrNil(payBy), timeOrNil(useBy), timeOrNil(dueTime)
		o.PayTime, o.UseTime, o.RefundTime = timeOrNil(payTime), timeOrNil(useTime), timeOrNil(refundTime)
		orders = append(orders, o)
	}
	return orders, rows.Err()
}

// integer scans a column without the reflection that database/sql would use. NULL is 0.
type integer int64

func (n *integer) Scan(value any) error {
	if direct, ok := value.(int64); ok {
		*n = integer(direct)
		return nil
	}
	var converted sql.NullInt64
	err := converted.Scan(value)
	*n = integer(converted.Int64)
	return err
}

func timeOrNil(t sql.NullTime) *time.Time {
	if !t.Valid {
		return nil
	}
	return new(t.Time)
}
