package repository

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
)

type voucherShop struct{ ID, ShopID int64 }

// NewVoucherID reserves an ID for a voucher of the shop.
func (db *DB) NewVoucherID(ctx context.Context, shopID int64) (int64, error) {
	row := voucherShop{ShopID: shopID}
	err := db.write(ctx).Create(&row).Error
	return row.ID, err
}

// VoucherShop returns the ID of the shop that has the voucher.
func (db *DB) VoucherShop(ctx context.Context, voucherID int64) (int64, error) {
	row, err := one[voucherShop](db.read(ctx).Where("id = ?", voucherID), model.ErrVoucherNotFound)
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

// Voucher returns a voucher, with its stock if it is a flash sale.
func (db *DB) Voucher(ctx context.Context, id int64) (*model.Voucher, error) {
	shopID, err := db.VoucherShop(ctx, id)
	if err != nil {
		return nil, err
	}
	return scanVoucher(db.read(ctx).Raw(selectVouchers+" AND v.id = ?", shopID, id))
}

// ListedVouchers returns the newest of a shop's vouchers that are not paused.
func (db *DB) ListedVouchers(ctx context.Context, shopID int64, limit int) ([]model.Voucher, error) {
	return all[model.Voucher](db.read(ctx).Raw(selectVouchers+" AND v.status = ? ORDER BY v.id DESC LIMIT ?",
		shopID, model.VoucherListed, limit))
}

// Vouchers returns a page of all a shop's vouchers, newest first.
func (db *DB) Vouchers(ctx context.Context, shopID int64, page model.Page) (list model.List[model.Voucher], err error) {
	if err := db.read(ctx).Model(&model.Voucher{}).Where("shop_id = ?", shopID).Count(&list.Total).Error; err != nil {
		return list, err
	}
	list.Items, err = all[model.Voucher](db.read(ctx).Raw(selectVouchers+" ORDER BY v.id DESC LIMIT ? OFFSET ?",
		shopID, page.Size, page.Offset()))
	return list, err
}

// Voucher reads a voucher without locking it.
func (s *ShopTx) Voucher(id int64) (*model.Voucher, error) {
	return scanVoucher(s.tx.Raw(selectVouchers+" AND v.id = ?", s.shopID, id))
}

// LockVoucher locks a voucher and its stock row. Whatever changes its terms, its stock
// or which orders are live holds that row first, by this or by SaleTx.Lock.
func (s *ShopTx) LockVoucher(id int64) (*model.Voucher, error) {
	return scanVoucher(s.tx.Raw(selectVouchers+" AND v.id = ?"+s.db.forUpdate(), s.shopID, id))
}

// AddVoucher stores a voucher whose ID came from NewVoucherID.
func (s *ShopTx) AddVoucher(v *model.Voucher) error {
	if err := s.tx.Create(new(*v)).Error; err != nil || v.Type != model.VoucherSeckill {
		return err
	}
	return s.tx.Exec("INSERT INTO tb_seckill_voucher (voucher_id, shop_id, stock, total, begin_time, end_time) VALUES (?, ?, ?, ?, ?, ?)",
		v.ID, s.shopID, v.Stock, v.Total, v.BeginTime, v.EndTime).Error
}

// UpdateVoucher stores a locked voucher's fields, its stock among them.
func (s *ShopTx) UpdateVoucher(v *model.Voucher) error {
	err := s.rows().Model(&model.Voucher{}).Where("id = ?", v.ID).Updates(map[string]any{
		"title": v.Title, "sub_title": v.SubTitle, "rules": v.Rules, "pay_value": v.PayValue, "actual_value": v.ActualValue,
		"status": v.Status, "pay_within": v.PayWithin, "use_by": v.UseBy, "update_time": v.UpdateTime,
	}).Error
	if err != nil || v.Type != model.VoucherSeckill {
		return err
	}
	return s.tx.Exec("UPDATE tb_seckill_voucher SET stock = ?, total = ?, begin_time = ?, end_time = ? WHERE shop_id = ? AND voucher_id = ?",
		v.Stock, v.Total, v.BeginTime, v.EndTime, s.shopID, v.ID).Error
}
