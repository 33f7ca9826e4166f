package outbox

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Put is Add for work that must start afresh if it is there already.
func (r *Outbox) Put(ctx context.Context, w model.Work) error {
	return r.db.InShop(ctx, w.ShopID, func(tx *sqldb.ShopTx) error {
		r.EditAtCommit(tx.ShopsTx, Edits{Put: []model.Work{w}})
		return nil
	})
}
