package shop

import (
	"database/sql"
	"encoding/json"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	selectVouchers = `SELECT v.id, v.shop_id, v.title, v.sub_title, v.pay_value, v.actual_value, v.type, v.status, v.pay_within, v.use_by,
	v.series_id, v.create_time, v.update_time, s.stock, s.total, s.begin_time, s.end_time, v.terms_version,
	v.rules, v.limit_per_buyer, v.use_from, v.valid_days, v.use_hours, v.closed_dates, v.all_branches, s.max_cancels,
	COALESCE(s.waitlist, 0), COALESCE(s.waiting, 0), COALESCE(s.draw_step, 0), COALESCE(s.places, 0), COALESCE(s.front, 0) FROM `
	withStock    = " ON s.voucher_id = v.id AND s.shop_id = v.shop_id"
	allVouchers  = selectVouchers + "tb_voucher v LEFT JOIN tb_seckill_voucher s" + withStock
	shopVouchers = allVouchers + " WHERE v.shop_id = ?"
)

// readVouchers is the read that hands use each row of a query that starts with selectVouchers.
func readVouchers(use func(*model.Voucher), query string, args ...any) sqldb.Read {
	return sqldb.Read{Statement: sqldb.Statement{SQL: query, Args: args}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		v := new(model.Voucher)
		err := rows.Scan(&v.ID, &v.ShopID, &v.Title, &v.SubTitle, &v.PayValue, &v.ActualValue, &v.Type, &v.Status, &v.PayWithin, &v.UseBy,
			&v.SeriesID, &v.CreateTime, &v.UpdateTime, &v.Stock, &v.Total, &v.BeginTime, &v.EndTime, &v.TermsVersion,
			&v.Rules, &v.LimitPerBuyer, &v.UseFrom, &v.ValidDays,
			(*jsonList[model.Hours])(&v.UseHours), (*jsonList[string])(&v.ClosedDates), &v.AllBranches, &v.MaxCancels,
			&v.Waitlist, &v.Waiting, &v.DrawStep, &v.Places, &v.Front)
		v.Normalize()
		use(v)
		return err
	})}
}

func listVouchers(q *gorm.DB, query string, args ...any) (vouchers []model.Voucher, err error) {
	err = readVouchers(func(v *model.Voucher) { vouchers = append(vouchers, *v) }, query, args...).From(q)
	return vouchers, err
}

func oneVoucher(q *gorm.DB, query string, args ...any) (*model.Voucher, error) {
	vouchers, err := listVouchers(q, query, args...)
	if err != nil {
		return nil, err
	}
	if len(vouchers) == 0 {
		return nil, model.ErrVoucherNotFound
	}
	return &vouchers[0], nil
}

// jsonList scans what GORM's JSON serializer wrote: a list, or NULL for none.
type jsonList[T any] []T

func (l *jsonList[T]) Scan(value any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(value); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal(text.V, l)
}
