// Package outbox stores the work that must follow a commit. A row lies in its shop's shard, so it commits with its cause.
package outbox

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Outbox is the work that has not been done yet.
type Outbox struct{ db *sqldb.DB }

func NewOutbox(db *sqldb.DB) *Outbox { return &Outbox{db} }

const hasKey = "shop_id = ? AND kind = ? AND subject = ?"

func keyArgs(k model.WorkKey) []any { return []any{k.ShopID, string(k.Kind), k.Subject} }

// withKeys limits a statement to the rows, of which there must be from one to a few hundred.
func (r *Outbox) withKeys(q *gorm.DB, keys []model.WorkKey) *gorm.DB {
	var args []any
	for _, k := range keys {
		args = append(args, keyArgs(k)...)
	}
	if r.db.IsSharded() {
		q = q.Where(sqldb.OfShops(seq.Map(keys, func(k model.WorkKey) int64 { return k.ShopID })))
	}
	return q.Model(&model.Work{}).Where("("+hasKey+strings.Repeat(" OR "+hasKey, len(keys)-1)+")", args...)
}

// Edits is what a transaction does to the outbox.
type Edits struct {
	Put    []model.Work // work that is there already starts afresh, and a worker that has it cannot finish it
	Remove []model.WorkKey
}

// EditAtCommit stores edits when the transaction commits.
func (r *Outbox) EditAtCommit(tx *sqldb.ShopsTx, edits Edits) {
	// One at a time: given a list, MySQL may scan this small table, and wait for other shops' rows.
	for _, key := range edits.Remove {
		tx.DeferToCommit(sqldb.Statement{SQL: "DELETE FROM tb_outbox WHERE " + hasKey, Args: keyArgs(key)})
	}
	if len(edits.Put) > 0 {
		put := insert(edits.Put)
		put.SQL += r.db.OrUpdate("due_time", "lease", "failures", "update_time")
		tx.DeferToCommit(put)
	}
}

// Add stores work that no transaction causes, unless it is there already.
func (r *Outbox) Add(ctx context.Context, w model.Work) error {
	return r.db.AddMissing(ctx, insert([]model.Work{w}))
}

// Put is Add for work that must start afresh if it is there already.
func (r *Outbox) Put(ctx context.Context, w model.Work) error {
	return r.db.InShop(ctx, w.ShopID, func(tx *sqldb.ShopTx) error {
		r.EditAtCommit(tx.ShopsTx, Edits{Put: []model.Work{w}})
		return nil
	})
}

func insert(work []model.Work) sqldb.Statement {
	const columns = "shop_id, kind, subject, body, due_time, lease, failures, failure, create_time, update_time"
	return sqldb.Insert("tb_outbox", columns, work, func(args []any, w *model.Work) []any {
		return append(append(args, keyArgs(w.WorkKey)...), w.Body, w.DueTime, w.Lease, w.Failures, w.Failure, w.CreateTime, w.UpdateTime)
	})
}

// Find returns those of the rows that exist. There may be a page of keys.
func (r *Outbox) Find(ctx context.Context, keys ...model.WorkKey) (map[model.WorkKey]*model.Work, error) {
	found := map[model.WorkKey]*model.Work{}
	if len(keys) == 0 {
		return found, nil
	}
	rows, err := sqldb.All[model.Work](r.withKeys(r.db.Read(ctx), keys))
	for i := range rows {
		found[rows[i].WorkKey] = &rows[i]
	}
	return found, err
}

// GaveUp returns a page of the work that has given up, oldest first.
func (r *Outbox) GaveUp(ctx context.Context, page model.Page) (model.List[model.Work], error) {
	return sqldb.Paged[model.Work](r.db.Read(ctx).Where("due_time IS NULL"), "update_time, shop_id, kind, subject", page)
}

// Retry makes work due now, with all of its tries ahead, unless a worker has it.
func (r *Outbox) Retry(ctx context.Context, key model.WorkKey, now time.Time) error {
	return r.db.Write(ctx).Model(&model.Work{}).Where(hasKey+" AND lease = 0", keyArgs(key)...).
		Updates(map[string]any{"due_time": now, "failures": 0, "update_time": now}).Error
}
