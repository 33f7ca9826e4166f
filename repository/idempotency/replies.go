package idempotency

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// perPage bounds a result, and a transaction that rewrites it.
const perPage = 200

// ShopsOf returns the shops at which a user has used a key on one of the routes.
// The table's key starts with the shop, and has no other index to slow purchases, so each shop is asked.
func (r *Tables) ShopsOf(ctx context.Context, userID int64, routes []string) (found []int64, err error) {
	const shopsPerRead = 900 // MariaDB turns a list of 1,000 into a join
	for after := int64(0); ; {
		shops, err := sqldb.Column[int64](r.db.Read(ctx).Table("tb_shop").Where("id > ?", after).Order("id").Limit(shopsPerRead), "id")
		if err != nil || len(shops) == 0 {
			return found, err
		}
		some, err := sqldb.Column[int64](r.db.Read(ctx).Model(&Record{}).Distinct().
			Where(sqldb.OfShops(shops)).Where("user_id = ? AND route IN ?", userID, routes), "shop_id")
		if err != nil {
			return nil, err
		}
		found, after = append(found, some...), shops[len(shops)-1]
	}
}

// Rewrite passes edit the replies that contain a text, of the keys that have of's shop, user and route. It stores those that change.
func (r *Tables) Rewrite(ctx context.Context, of Record, containing string, edit func(reply string) (string, error)) error {
	for after := ""; ; {
		records, err := sqldb.InReport(ctx, r.db, of.ShopID, func(q *gorm.DB) ([]Record, error) {
			return sqldb.All[Record](q.Where("shop_id = ? AND user_id = ? AND route = ? AND request_key > ? AND INSTR(reply, ?) > 0",
				of.ShopID, of.UserID, of.Route, after, containing).Order("request_key").Limit(perPage))
		})
		if err != nil || len(records) == 0 {
			return err
		}
		if err := r.saveEdited(ctx, records, edit); err != nil || len(records) < perPage {
			return err
		}
		after = records[len(records)-1].RequestKey
	}
}

// saveEdited reads each reply again under its lock, since the buyer and the cashier in it may be erased at once.
func (r *Tables) saveEdited(ctx context.Context, records []Record, edit func(string) (string, error)) error {
	keys, first := seq.Map(records, func(r Record) string { return r.RequestKey }), records[0]
	return r.db.InShop(ctx, first.ShopID, func(tx *sqldb.ShopTx) error {
		locked, err := sqldb.All[Record](tx.ShopRows().Clauses(sqldb.LockRows).
			Where("user_id = ? AND route = ? AND request_key IN ?", first.UserID, first.Route, keys))
		for i := 0; i < len(locked) && err == nil; i++ {
			var edited string
			if edited, err = edit(locked[i].Reply); err == nil && edited != locked[i].Reply {
				err = OfShop(tx).SaveReply(locked[i], edited)
			}
		}
		return err
	})
}
