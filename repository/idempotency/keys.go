// Package idempotency stores idempotency keys, in the transaction of the request that used them.
package idempotency

import (
	"time"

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

const sameRequest = "user_id = ? AND route = ? AND request_key = ?"

// Claim stores the request's key and returns nil. If the key is taken, it returns the
// first request instead. A racing claim waits for the first one's transaction to end.
func Claim(tx *sqldb.ShopTx, request Record) (*Record, error) {
	request.ShopID = tx.ShopID()
	first, err := sqldb.One[Record](tx.ShopRows().Where(sameRequest, request.UserID, request.Route, request.RequestKey), nil)
	if err != nil || first != nil {
		return first, err
	}
	return nil, sqldb.RetryIfDuplicate(tx.Query().Create(&request).Error)
}

// SaveReply stores the reply to a claimed request.
func SaveReply(tx *sqldb.ShopTx, request Record, reply string) error {
	return tx.ShopRows().Model(&Record{}).Where(sameRequest, request.UserID, request.Route, request.RequestKey).Update("reply", reply).Error
}
