package shop

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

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

// InBatch runs fn in the transaction of one batch. See sqldb.DB.InBatch.
func (r *Vouchers) InBatch(ctx context.Context, shopIDs []int64, wait bool, fn func(*sqldb.ShopsTx) error) error {
	return r.db.InBatch(ctx, shopIDs, wait, fn)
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

// ShopsOf is ShopOf for a batch. It leaves out the vouchers that do not exist.
func (r *Vouchers) ShopsOf(ctx context.Context, voucherIDs []int64) (map[int64]int64, error) {
	rows, err := sqldb.All[voucherShop](r.db.Read(ctx).Raw("SELECT id, shop_id FROM tb_voucher_shop WHERE id IN " + sqldb.IDList(voucherIDs)))
	shops := make(map[int64]int64, len(rows))
	for _, row := range rows {
		shops[row.ID] = row.ShopID
	}
	return shops, err
}

const (
	allVouchers = `SELECT v.id, v.shop_id, v.title, v.sub_title, v.rules, v.pay_value, v.actual_value, v.type, v.status,
	v.pay_within, v.use_by, v.create_time, v.update_time, s.stock, s.total, s.begin_time, s.end_time
	FROM tb_voucher v LEFT JOIN tb_seckill_voucher s ON s.voucher_id = v.id AND s.shop_id = v.shop_id`
	selectVouchers = allVouchers + " WHERE v.shop_id = ?"
)

func fieldsOf(v *model.Voucher) []any {
	return []any{&v.ID, &v.ShopID, &v.Title, &v.SubTitle, &v.Rules, &v.PayValue, &v.ActualValue, &v.Type, &v.Status,
		&v.PayWithin, &v.UseBy, &v.CreateTime, &v.UpdateTime, &v.Stock, &v.Total, &v.BeginTime, &v.EndTime}
}

func scanVoucher(q *gorm.DB) (*model.Voucher, error) {
	var v model.Voucher
	err := q.Row().Scan(fieldsOf(&v)...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, model.ErrVoucherNotFound
	}
	return &v, err
}

// Read is the read that puts those of the vouchers that the shops have in byID, without locking them.
func (r *Vouchers) Read(shopIDs, ids []int64, byID map[int64]*model.Voucher) sqldb.Read {
	query := allVouchers + " WHERE v." + sqldb.OfShops(shopIDs) + " AND v.id IN " + sqldb.IDList(ids)
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		v := new(model.Voucher)
		err := rows.Scan(fieldsOf(v)...)
		byID[v.ID] = v
		return err
	})}
}

// ByID is Get for a batch. It leaves out the vouchers that do not exist.
func (r *Vouchers) ByID(ctx context.Context, ids []int64) (map[int64]*model.Voucher, error) {
	shops, err := r.ShopsOf(ctx, ids)
	if err != nil || len(shops) == 0 {
		return nil, err
	}
	byID := make(map[int64]*model.Voucher, len(shops))
	return byID, r.Read(slices.Collect(maps.Values(shops)), ids, byID).From(r.db.Read(ctx))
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

// Lock locks a voucher and its stock row. Whatever changes its terms, its stock
// or which orders are live must lock the stock row first.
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
