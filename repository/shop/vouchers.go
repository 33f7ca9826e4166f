package shop

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Vouchers is the shops' vouchers, with the stock and window of those that are flash sales.
type Vouchers struct{ db *sqldb.DB }

func NewVouchers(db *sqldb.DB) *Vouchers { return &Vouchers{db} }

// InShop runs fn in a transaction on one shop's rows. See sqldb.DB.InShop.
func (r *Vouchers) InShop(ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
	return r.db.InShop(ctx, shopID, fn)
}

type voucherShop struct{ ID, ShopID int64 }

// NewID allots an ID for a voucher of the shop.
func (r *Vouchers) NewID(ctx context.Context, shopID int64) (int64, error) {
	row := voucherShop{ShopID: shopID}
	err := r.db.Write(ctx).Create(&row).Error
	return row.ID, err
}

// DropID forgets an ID from NewID that no voucher got.
func (r *Vouchers) DropID(ctx context.Context, id int64) error {
	return r.db.Write(ctx).Where("id = ?", id).Delete(&voucherShop{}).Error
}

// ShopOf returns the ID of the shop that has the voucher.
func (r *Vouchers) ShopOf(ctx context.Context, voucherID int64) (int64, error) {
	row, err := sqldb.One[voucherShop](r.db.Read(ctx).Where("id = ?", voucherID), model.ErrVoucherNotFound)
	if err != nil {
		return 0, err
	}
	return row.ShopID, nil
}

const selectVouchers = `SELECT v.id, v.shop_id, v.title, v.sub_title, v.rules, v.pay_value, v.actual_value, v.type, v.status,
	v.pay_within, v.use_by, v.create_time, v.update_time, s.stock, s.total, s.begin_time, s.end_time
	FROM tb_voucher v LEFT JOIN tb_seckill_voucher s ON s.voucher_id = v.id AND s.shop_id = v.shop_id WHERE v.shop_id = ?`

func scanVoucher(q *gorm.DB) (*model.Voucher, error) {
	var v model.Voucher
	err := q.Row().Scan(&v.ID, &v.ShopID, &v.Title, &v.SubTitle, &v.Rules, &v.PayValue, &v.ActualValue, &v.Type, &v.Status,
		&v.PayWithin, &v.UseBy, &v.CreateTime, &v.UpdateTime, &v.Stock, &v.Total, &v.BeginTime, &v.EndTime)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, model.ErrVoucherNotFound
	}
	return &v, err
}

// Get returns a voucher, with its stock if it is a flash sale.
func (r *Vouchers) Get(ctx context.Context, id int64) (*model.Voucher, error) {
	shopID, err := r.ShopOf(ctx, id)
	if err != nil {
		return nil, err
	}
	return r.AtShop(ctx, shopID, id)
}

// AtShop is Get for a voucher that must be this shop's.
func (r *Vouchers) AtShop(ctx context.Context, shopID, id int64) (*model.Voucher, error) {
	return scanVoucher(r.db.Read(ctx).Raw(selectVouchers+" AND v.id = ?", shopID, id))
}

// GetIn reads a voucher in a transaction, without locking it.
func (r *Vouchers) GetIn(tx *sqldb.ShopTx, id int64) (*model.Voucher, error) {
	return scanVoucher(tx.Query().Raw(selectVouchers+" AND v.id = ?", tx.ShopID(), id))
}

// Lock locks a voucher and its stock row. Whatever changes its terms, its stock
// or which orders are live must lock the stock row first. A sale's batch does so with an UPDATE of its own.
func (r *Vouchers) Lock(tx *sqldb.ShopTx, id int64) (*model.Voucher, error) {
	return scanVoucher(tx.Query().Raw(selectVouchers+" AND v.id = ?"+r.db.ForUpdate(), tx.ShopID(), id))
}

// Add stores a voucher whose ID came from NewID.
func (r *Vouchers) Add(tx *sqldb.ShopTx, v *model.Voucher) error {
	if err := tx.Query().Create(new(*v)).Error; err != nil || v.Type != model.VoucherSeckill {
		return err
	}
	return tx.Query().Exec("INSERT INTO tb_seckill_voucher (voucher_id, shop_id, stock, total, begin_time, end_time) VALUES (?, ?, ?, ?, ?, ?)",
		v.ID, tx.ShopID(), v.Stock, v.Total, v.BeginTime, v.EndTime).Error
}

// Update stores a locked voucher's fields, its stock among them.
func (r *Vouchers) Update(tx *sqldb.ShopTx, v *model.Voucher) error {
	err := tx.ShopRows().Model(&model.Voucher{}).Where("id = ?", v.ID).Updates(map[string]any{
		"title": v.Title, "sub_title": v.SubTitle, "rules": v.Rules, "pay_value": v.PayValue, "actual_value": v.ActualValue,
		"status": v.Status, "pay_within": v.PayWithin, "use_by": v.UseBy, "update_time": v.UpdateTime,
	}).Error
	if err != nil || v.Type != model.VoucherSeckill {
		return err
	}
	return tx.Query().Exec("UPDATE tb_seckill_voucher SET stock = ?, total = ?, begin_time = ?, end_time = ? WHERE shop_id = ? AND voucher_id = ?",
		v.Stock, v.Total, v.BeginTime, v.EndTime, tx.ShopID(), v.ID).Error
}
