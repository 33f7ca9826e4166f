package idempotency

import (
	"context"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// Tables claims keys outside any request's own transaction.
type Tables struct{ db *sqldb.DB }

func NewTables(db *sqldb.DB) *Tables { return &Tables{db} }

// Claim is Keys.Claim in a transaction of its own. A record with no shop goes to the global table.
func (r *Tables) Claim(ctx context.Context, record Record) (first *Record, err error) {
	claim := func(keys Keys) (err error) {
		first, err = keys.Claim(record)
		return err
	}
	if record.ShopID == 0 {
		err = r.db.InGlobalTx(ctx, func(tx sqldb.GlobalTx) error { return claim(Global(tx)) })
	} else {
		err = r.db.InShop(ctx, record.ShopID, func(tx *sqldb.ShopTx) error { return claim(OfShop(tx)) })
	}
	return first, err
}
