package order

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// OpenTill makes the row that LockTill locks. It is no part of a transaction, since racing inserts that are rolled back deadlock each other.
func (r *Balances) OpenTill(ctx context.Context, actor model.Actor) error {
	return r.db.AddMissing(ctx, sqldb.Statement{SQL: "INSERT INTO tb_till (shop_id, actor_id) VALUES (?, ?)", Args: []any{actor.ShopID, actor.UserID}})
}

// LockTill waits for the actor's other top-ups to end, and then sums their positive ones of the day. Lock it before a balance.
func (r *Balances) LockTill(tx *sqldb.ShopTx, actorID int64, day model.Day) (taken int64, err error) {
	if _, err := sqldb.Exists(tx.ShopRows().Table("tb_till").Clauses(sqldb.LockRows).Where("actor_id = ?", actorID)); err != nil {
		return 0, err
	}
	q := tx.ShopRows().Table(r.db.WithIndex("tb_balance_entry", "ix_entry_kind")).Where("kind = ? AND actor_id = ? AND amount > 0", model.EntryTopUp, actorID)
	err = sqldb.During(q, model.Period{From: day.Start, To: day.End}).Select("COALESCE(SUM(amount), 0)").Scan(&taken).Error
	return taken, err
}
