package report

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Balance is a buyer's prepaid money at a shop.
type Balance struct{ UserID, Amount int64 }

func held(q *gorm.DB, shopIDs ...int64) *gorm.DB {
	return q.Table("tb_balance").Where(sqldb.OfShops(shopIDs) + " AND amount > 0")
}

func sumHeld(q *gorm.DB, shopIDs ...int64) (map[int64]model.Sum, error) {
	rows, err := sqldb.All[model.ShopSum](held(q, shopIDs...).Select("shop_id, COUNT(*) AS count, SUM(amount) AS amount").Group("shop_id"))
	sums := make(map[int64]model.Sum, len(rows))
	for _, row := range rows {
		sums[row.ShopID] = row.Sum
	}
	return sums, err
}

// HeldByShop sums the balances above zero at each of a page of shops.
func (r *Reports) HeldByShop(ctx context.Context, shopIDs []int64) (map[int64]model.Sum, error) {
	return sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) (map[int64]model.Sum, error) { return sumHeld(q, shopIDs...) })
}

// HeldBalances returns a page of the shop's balances above zero, largest first.
func (r *Reports) HeldBalances(ctx context.Context, shopID int64, page model.Page) (model.SummedList[Balance], error) {
	return sqldb.InReport(ctx, r.db, shopID, func(q *gorm.DB) (list model.SummedList[Balance], err error) {
		sums, err := sumHeld(q, shopID)
		if err != nil {
			return list, err
		}
		list.Total, list.Sum = sums[shopID].Count, sums[shopID].Amount
		list.Items, err = sqldb.All[Balance](held(q, shopID).Order("amount DESC, user_id").Offset(page.Offset()).Limit(page.Size))
		return list, err
	})
}

// AllHeldBalances is HeldBalances without pages. It reads them by buyer and sorts them here, at 16 bytes each:
// paging by amount would sort them all for every page, and miss or repeat those that change meanwhile.
func (r *Reports) AllHeldBalances(ctx context.Context, shopID int64) (all []Balance, err error) {
	for after := int64(0); ; after = all[len(all)-1].UserID {
		more, err := sqldb.InReport(ctx, r.db, shopID, func(q *gorm.DB) ([]Balance, error) {
			return sqldb.All[Balance](held(q, shopID).Where("user_id > ?", after).Order("user_id").Limit(readRows))
		})
		if all = append(all, more...); err != nil || len(more) < readRows {
			slices.SortFunc(all, func(a, b Balance) int {
				return cmp.Or(cmp.Compare(b.Amount, a.Amount), cmp.Compare(a.UserID, b.UserID))
			})
			return all, err
		}
	}
}
