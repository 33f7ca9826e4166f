package importer

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// rowsPerInsert keeps a statement of the longest blogs below max_allowed_packet.
const rowsPerInsert = 250

// bulkTx is a transaction of an import. It goes past GORM, whose work per value would double the import's time.
type bulkTx struct {
	ctx context.Context
	db  target
	tx  *sql.Tx
}

// bulk runs fn in a transaction on the connections that have no deadline.
func (db target) bulk(ctx context.Context, fn func(bulkTx) error) error {
	pool, err := db.Report(ctx).DB()
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		tx, err := pool.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		if !db.IsMySQL() { // 32 MiB, to hold the pages that one batch touches
			_, err = tx.ExecContext(ctx, "PRAGMA cache_size = -32768")
		}
		if err == nil {
			err = fn(bulkTx{ctx, db, tx})
		}
		if err == nil {
			return tx.Commit()
		}
		_ = tx.Rollback()
		// The last COMMIT of a killed import may land while its successor runs.
		if !sqldb.ShouldRetry(err, attempt) {
			return err
		}
	}
}

// perShard splits rows into what one transaction may write. Only Vitess needs
// one for each shop; elsewhere that would cost a small shop an fsync of its own.
func perShard[T any](db target, rows []T, shopID func(T) int64) [][]T {
	groups := seq.GroupBy(rows, func(row T) int64 { return db.ShardKey(shopID(row)) })
	var split [][]T
	for _, shard := range slices.Sorted(maps.Keys(groups)) {
		split = append(split, groups[shard])
	}
	return split
}

func (b bulkTx) insert(verb, table, columns string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	head := verb + " INTO " + table + " (" + columns + ") VALUES "
	if !b.db.IsMySQL() {
		return b.insertEach(head+placeholders(len(rows[0])), rows)
	}
	for chunk := range slices.Chunk(rows, rowsPerInsert) {
		values := strings.Repeat(","+placeholders(len(chunk[0])), len(chunk))[1:]
		if _, err := b.tx.ExecContext(b.ctx, head+values, slices.Concat(chunk...)...); err != nil {
			return fmt.Errorf("write %s: %w", table, err)
		}
	}
	return nil
}

// insertEach suits SQLite, where parsing a long statement costs more than calling a short one.
func (b bulkTx) insertEach(insert string, rows [][]any) error {
	statement, err := b.tx.PrepareContext(b.ctx, insert)
	if err != nil {
		return err
	}
	defer func() { _ = statement.Close() }()
	// The driver would start a goroutine for each row, to watch the context.
	unwatched := context.WithoutCancel(b.ctx)
	for _, row := range rows {
		if _, err := statement.ExecContext(unwatched, row...); err != nil {
			return err
		}
	}
	return nil
}

func placeholders(n int) string { return "(?" + strings.Repeat(",?", n-1) + ")" }

// writeRecords stores those of the records whose keys are new.
func (db target) writeRecords(ctx context.Context, records []record) error {
	for _, group := range perShard(db, records, func(r record) int64 { return r.ShopID }) {
		if err := db.bulk(ctx, func(b bulkTx) error { return b.addRecords(group) }); err != nil {
			return err
		}
	}
	return nil
}

func (b bulkTx) addRecords(records []record) error {
	columns, rows := map[string][]string{}, map[string][][]any{}
	for _, r := range records {
		if columns[r.Table] == nil {
			columns[r.Table] = slices.Sorted(maps.Keys(r.Cells))
		}
		row := make([]any, len(r.Cells))
		for i, column := range columns[r.Table] {
			row[i] = r.Cells[column]
		}
		rows[r.Table] = append(rows[r.Table], row)
	}
	for _, table := range slices.Sorted(maps.Keys(rows)) {
		if err := b.insert(b.db.InsertIgnore(), table, "`"+strings.Join(columns[table], "`, `")+"`", rows[table]); err != nil {
			return err
		}
	}
	return nil
}

// writeOrders stores those of the orders that are new. Events, entries and
// payments have no key to know them by, so they commit with their order.
func (db target) writeOrders(ctx context.Context, orders []importedOrder) error {
	for _, group := range perShard(db, orders, func(o importedOrder) int64 { return o.ShopID }) {
		err := db.bulk(ctx, func(b bulkTx) error {
			fresh, err := b.newOrders(group)
			if err != nil {
				return err
			}
			return sqldb.RetryIfDuplicate(b.addOrders(fresh))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b bulkTx) newOrders(orders []importedOrder) ([]importedOrder, error) {
	ids := make([]any, len(orders))
	for i, o := range orders {
		ids[i] = int64(o.ID)
	}
	query := "SELECT id FROM tb_voucher_order WHERE id IN " + placeholders(len(ids))
	if b.db.IsSharded() {
		query, ids = query+" AND shop_id = ?", append(ids, orders[0].ShopID)
	}
	rows, err := b.tx.QueryContext(b.ctx, query, ids...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	stored := map[model.OrderID]bool{}
	for rows.Next() {
		var id model.OrderID
		if err := rows.Scan(&id); err != nil {
			return nil, err
		}
		stored[id] = true
	}
	return slices.DeleteFunc(slices.Clone(orders), func(o importedOrder) bool { return stored[o.ID] }), rows.Err()
}

func (b bulkTx) addOrders(imported []importedOrder) error {
	var orders, events, entries, payments [][]any
	for _, o := range imported {
		orders = append(orders, []any{o.ID, o.ShopID, o.UserID, o.VoucherID, o.Title, o.PayValue, o.ActualValue, o.Status, o.PayType, o.Live,
			o.CreateTime, o.PayTime, o.UseTime, o.RefundTime, o.UpdateTime})
		for _, e := range o.Events {
			events = append(events, []any{e.ShopID, e.OrderID, e.Move, e.FromStatus, e.ToStatus, e.PayType, e.Amount, e.ActorID, e.CreateTime})
		}
		for _, e := range o.Entries {
			entries = append(entries, []any{e.ShopID, e.UserID, e.Kind, e.Amount, e.Balance, e.OrderID, e.ActorID, e.CreateTime})
		}
		if p := o.Payment; p != nil {
			payments = append(payments, []any{p.ShopID, p.OrderID, p.PayType, p.TransactionID, p.Amount, p.Applied, p.Status, p.Reason, p.CreateTime, p.RefundTime})
		}
	}
	for _, part := range []struct {
		table, columns string
		rows           [][]any
	}{
		{"tb_voucher_order", "id, shop_id, user_id, voucher_id, title, pay_value, actual_value, status, pay_type, live, " +
			"create_time, pay_time, use_time, refund_time, update_time", orders},
		{"tb_order_event", "shop_id, order_id, move, from_status, to_status, pay_type, amount, actor_id, create_time", events},
		{"tb_balance_entry", "shop_id, user_id, kind, amount, balance, order_id, actor_id, create_time", entries},
		{"tb_payment", "shop_id, order_id, pay_type, transaction_id, amount, applied, status, reason, create_time, refund_time", payments},
	} {
		if err := b.insert("INSERT", part.table, part.columns, part.rows); err != nil {
			return err
		}
	}
	return b.setBalances(imported)
}

// setBalances stores each buyer's balance after these orders. Most are 0, and a later order never lowers one,
// so only the others need an UPDATE.
func (b bulkTx) setBalances(orders []importedOrder) error {
	var opened [][]any
	credited := map[[2]int64]int64{}
	for _, o := range orders {
		if len(o.Entries) == 0 {
			continue
		}
		opened = append(opened, []any{o.ShopID, o.UserID, 0})
		if amount := o.Entries[len(o.Entries)-1].Balance; amount != 0 {
			credited[[2]int64{o.ShopID, o.UserID}] = amount
		}
	}
	if err := b.insert(b.db.InsertIgnore(), "tb_balance", "shop_id, user_id, amount", opened); err != nil {
		return err
	}
	for buyer, amount := range credited {
		_, err := b.tx.ExecContext(b.ctx, "UPDATE tb_balance SET amount = ? WHERE shop_id = ? AND user_id = ?", amount, buyer[0], buyer[1])
		if err != nil {
			return err
		}
	}
	return nil
}
