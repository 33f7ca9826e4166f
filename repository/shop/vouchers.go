package shop

import (
	"context"
	"maps"
	"reflect"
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

// NewIDs allots n rising IDs for vouchers of the shop.
func (r *Vouchers) NewIDs(ctx context.Context, shopID int64, n int) ([]int64, error) {
	ids := make([]int64, n)
	return ids, r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		for i := range ids { // one INSERT of all would report only the first ID
			row := voucherShop{ShopID: shopID}
			if err := tx.Create(&row).Error; err != nil {
				return err
			}
			ids[i] = row.ID
		}
		return nil
	})
}

// DropIDs forgets IDs from NewIDs that no voucher got.
func (r *Vouchers) DropIDs(ctx context.Context, ids []int64) error {
	return r.db.Write(ctx).Where("id IN ?", ids).Delete(&voucherShop{}).Error
}

// ShopsOf returns the ID of the shop that has each voucher. It leaves out the vouchers that do not exist.
func (r *Vouchers) ShopsOf(ctx context.Context, voucherIDs []int64) (map[int64]int64, error) {
	rows, err := sqldb.All[voucherShop](r.db.Read(ctx).Raw("SELECT id, shop_id FROM tb_voucher_shop WHERE id IN " + sqldb.IDList(voucherIDs)))
	shops := make(map[int64]int64, len(rows))
	for _, row := range rows {
		shops[row.ID] = row.ShopID
	}
	return shops, err
}

// Read is the read that puts those of the vouchers that the shops have in byID, without locking them.
func (r *Vouchers) Read(shopIDs, ids []int64, byID map[int64]*model.Voucher) sqldb.Read {
	return readVouchers(func(v *model.Voucher) { byID[v.ID] = v }, allVouchers+" WHERE v."+sqldb.OfShops(shopIDs)+" AND v.id IN "+sqldb.IDList(ids))
}

// ByID returns those of the vouchers that exist, with their stock if they are flash sales.
func (r *Vouchers) ByID(ctx context.Context, ids []int64) (map[int64]*model.Voucher, error) {
	shops, err := r.ShopsOf(ctx, ids)
	if err != nil || len(shops) == 0 {
		return nil, err
	}
	byID := make(map[int64]*model.Voucher, len(shops))
	return byID, r.Read(slices.Collect(maps.Values(shops)), ids, byID).From(r.db.Read(ctx))
}

// AtShop returns one of the shop's vouchers.
func (r *Vouchers) AtShop(ctx context.Context, shopID, id int64) (*model.Voucher, error) {
	return oneVoucher(r.db.Read(ctx), shopVouchers+" AND v.id = ?", shopID, id)
}

// Lock locks a voucher and its stock row. Whatever changes its terms, its stock
// or which orders are live must lock the stock row first.
func (r *Vouchers) Lock(tx *sqldb.ShopTx, id int64) (*model.Voucher, error) {
	return oneVoucher(tx.Query(), shopVouchers+" AND v.id = ?"+r.db.ForUpdate(), tx.ShopID(), id)
}

// Add stores a voucher whose ID came from NewIDs.
func (r *Vouchers) Add(tx *sqldb.ShopTx, v *model.Voucher) error {
	if err := tx.Query().Create(new(*v)).Error; err != nil || v.Type != model.VoucherSeckill {
		return err
	}
	return tx.Query().Exec(`INSERT INTO tb_seckill_voucher (voucher_id, shop_id, stock, total, begin_time, end_time, waitlist, max_cancels, draw_step)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, v.ID, tx.ShopID(), v.Stock, v.Total, v.BeginTime, v.EndTime, v.Waitlist, v.MaxCancels, v.DrawStep).Error
}

// Update stores a locked voucher's fields, its stock among them. If its terms are no longer those that it
// had, they become a new version, and the old one is kept for the orders that point to it.
func (r *Vouchers) Update(tx *sqldb.ShopTx, v *model.Voucher, had model.Terms) error {
	if !reflect.DeepEqual(v.Terms, had) {
		if err := tx.Query().Create(&model.PastTerms{VoucherID: v.ID, TermsVersion: v.TermsVersion, ShopID: v.ShopID, Terms: had}).Error; err != nil {
			return err
		}
		v.TermsVersion++
	}
	err := tx.ShopRows().Model(&model.Voucher{}).Where("id = ?", v.ID).Select("*").Omit("id", "shop_id").Updates(v).Error
	if err != nil || v.Type != model.VoucherSeckill {
		return err
	}
	return tx.Query().Exec(`UPDATE tb_seckill_voucher SET stock = ?, total = ?, begin_time = ?, end_time = ?, waitlist = ?, max_cancels = ?
		WHERE shop_id = ? AND voucher_id = ?`, v.Stock, v.Total, v.BeginTime, v.EndTime, v.Waitlist, v.MaxCancels, tx.ShopID(), v.ID).Error
}
