// Package idempotency stores idempotency keys, in the transaction of the request that used them.
//
// A key is never deleted. It is one small row beside an effect that is kept for good as well,
// and without it a retry, however late, would move money or stock again.
// One that was closed unused must go on refusing its request.
package idempotency

import (
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// Record is a request that is to take effect once, and the reply that it got.
type Record struct {
	ShopID      int64
	UserID      int64
	Route       string
	RequestKey  string
	RequestHash string
	Reply       string
	CreateTime  time.Time
}

// TableName tells GORM where records are kept.
func (Record) TableName() string { return "tb_idempotency" }

const globalTable = "tb_global_idempotency"

const sameRequest = "user_id = ? AND route = ? AND request_key = ?"

// Keys is the table of keys that one transaction can write to.
type Keys struct {
	shopID int64
	rows   func() *gorm.DB
}

// OfShop is the keys of requests that write to one shop's tables.
func OfShop(tx *sqldb.ShopTx) Keys { return Keys{tx.ShopID(), tx.ShopRows} }

// Global is the keys of requests that write to the global tables. Their records have no shop.
func Global(tx sqldb.GlobalTx) Keys {
	return Keys{rows: func() *gorm.DB { return tx.Query().Table(globalTable).Omit("shop_id") }}
}

// Claim stores the request's key and returns nil. If the key is taken, it returns the
// first request instead. A racing claim waits for the first one's transaction to end.
func (k Keys) Claim(request Record) (*Record, error) {
	request.ShopID = k.shopID
	first, err := sqldb.One[Record](k.rows().Where(sameRequest, request.UserID, request.Route, request.RequestKey), nil)
	if err != nil || first != nil {
		return first, err
	}
	return nil, sqldb.RetryIfDuplicate(k.rows().Create(&request).Error)
}

// SaveReply stores the reply to a claimed request.
func (k Keys) SaveReply(request Record, reply string) error {
	return k.rows().Model(&Record{}).Where(sameRequest, request.UserID, request.Route, request.RequestKey).Update("reply", reply).Error
}
