package shop

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

type shopAccount struct {
	ShopID  int64
	PayType model.PayType
	Account string
}

// Accounts returns the own accounts of those shops that have any. There may be a batch of IDs.
func (r *Shops) Accounts(ctx context.Context, ids []int64) (map[int64]model.Accounts, error) {
	return accountsOf(r.db.Read(ctx), ids)
}

func accountsOf(q *gorm.DB, ids []int64) (map[int64]model.Accounts, error) {
	rows, err := sqldb.All[shopAccount](q.Where("shop_id IN " + sqldb.IDList(ids)))
	byShop := map[int64]model.Accounts{}
	for _, row := range rows {
		if byShop[row.ShopID] == nil {
			byShop[row.ShopID] = model.Accounts{}
		}
		byShop[row.ShopID][row.PayType] = row.Account
	}
	return byShop, err
}

// putAccounts stores the given accounts of a shop that is new or locked, and removes the empty ones.
func putAccounts(tx *gorm.DB, shopID int64, accounts model.Accounts) error {
	for payType, account := range accounts {
		err := tx.Where("shop_id = ? AND pay_type = ?", shopID, payType).Delete(&shopAccount{}).Error
		if err == nil && account != "" {
			err = tx.Create(&shopAccount{shopID, payType, account}).Error
		}
		if err != nil {
			return err
		}
	}
	return nil
}
