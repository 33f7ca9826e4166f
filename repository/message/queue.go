package message

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	unsent = "wanted = 1 AND queued = 0"
	// salesPerRead keeps a result and an IN list small, if a whole city's sales open at noon.
	salesPerRead = 1000
)

// Unsent returns, by ID, the sales that open after from and by to, are not paused, and have reminders to queue.
func (r *Reminders) Unsent(ctx context.Context, from, to time.Time) (map[int64]model.SaleKey, error) {
	sales := map[int64]model.SaleKey{}
	for after := int64(0); ; {
		opening, err := r.opening(ctx, from, to, after)
		if err != nil || len(opening) == 0 {
			return sales, err
		}
		shops := make(map[int64]int64, len(opening))
		for _, sale := range opening {
			shops[sale.VoucherID] = sale.ShopID
		}
		var id int64
		q := r.db.Read(ctx).Raw("SELECT DISTINCT voucher_id FROM " + r.db.WithIndex("tb_reminder", "ix_reminder_unsent") +
			" WHERE voucher_id IN " + sqldb.IDList(seq.Map(opening, func(s model.SaleKey) int64 { return s.VoucherID })) + " AND " + unsent)
		err = sqldb.EachRow(q, []any{&id}, func() { sales[id] = model.SaleKey{ShopID: shops[id], VoucherID: id} })
		if err != nil || len(opening) < salesPerRead {
			return sales, err
		}
		after = opening[len(opening)-1].VoucherID
	}
}

func (r *Reminders) opening(ctx context.Context, from, to time.Time, afterID int64) (sales []model.SaleKey, err error) {
	var sale model.SaleKey
	q := r.db.Read(ctx).Raw("SELECT s.shop_id, s.voucher_id FROM "+r.db.JoinInOrder(r.db.WithIndex("tb_seckill_voucher s", "ix_sale_begin"), "tb_voucher v")+
		` ON s.voucher_id = v.id AND s.shop_id = v.shop_id WHERE s.begin_time > ? AND s.begin_time <= ? AND v.status = ? AND s.voucher_id > ?
		ORDER BY s.voucher_id LIMIT ?`, from, to, model.VoucherListed, afterID, salesPerRead)
	err = sqldb.EachRow(q, []any{&sale.ShopID, &sale.VoucherID}, func() { sales = append(sales, sale) })
	return sales, err
}

// Queue marks up to limit of a sale's unsent reminders as queued. Unless there are none,
// it hands their buyers to put in the same transaction, which may run more than once.
func (r *Reminders) Queue(ctx context.Context, sale model.SaleKey, limit int, put func(tx *sqldb.ShopsTx, userIDs []int64)) error {
	return r.db.InShop(ctx, sale.ShopID, func(tx *sqldb.ShopTx) error {
		var userIDs []int64
		var id int64
		q := tx.Query().Raw("SELECT user_id FROM "+r.db.WithIndex("tb_reminder", "ix_reminder_unsent")+" WHERE "+ofSale+" AND "+unsent+" LIMIT ?"+tx.ForUpdate(),
			sale.ShopID, sale.VoucherID, limit)
		if err := sqldb.EachRow(q, []any{&id}, func() { userIDs = append(userIDs, id) }); err != nil || len(userIDs) == 0 {
			return err
		}
		tx.DeferToCommit(sqldb.Statement{
			SQL: "UPDATE tb_reminder SET queued = 1 WHERE " + ofSale + " AND user_id IN " + sqldb.IDList(userIDs), Args: []any{sale.ShopID, sale.VoucherID},
		})
		put(tx.ShopsTx, userIDs)
		return nil
	})
}

// Unqueue has a reminder that never went out queued again, when its sale is next about to open.
func (r *Reminders) Unqueue(ctx context.Context, sale model.SaleKey, userID int64) error {
	return r.db.Write(ctx).Exec("UPDATE tb_reminder SET queued = 0 WHERE "+ofSale+" AND user_id = ?", sale.ShopID, sale.VoucherID, userID).Error
}
