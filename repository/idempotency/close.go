package idempotency

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// Tables claims keys outside any request's own transaction.
type Tables struct{ db *sqldb.DB }

func NewTables(db *sqldb.DB) *Tables { return &Tables{db} }

type globalTx struct{ tx *gorm.DB }

func (g globalTx) GlobalRows() *gorm.DB { return g.tx }

// Claim is Keys.Claim in a transaction of its own. A record with no shop goes to the global table.
func (r *Tables) Claim(ctx context.Context, record Record) (first *Record, err error) {
	claim := func(keys Keys) (err error) {
		first, err = keys.Claim(record)
		return err
	}
	if record.ShopID == 0 {
		err = r.db.InGlobal(ctx, func(tx *gorm.DB) error { return claim(Global(globalTx{tx})) })
	} else {
		err = r.db.InShop(ctx, record.ShopID, func(tx *sqldb.ShopTx) error { return claim(OfShop(tx)) })
	}
	return first, err
}
