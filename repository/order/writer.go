package order

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Writer changes orders, with their events and stock. Only the Placer and the Mover of service/order get one.
type Writer struct{ db *sqldb.DB }

func NewWriter(db *sqldb.DB) *Writer { return &Writer{db} }

// InShop runs fn in a transaction on one shop's rows. See sqldb.DB.InShop.
func (r *Writer) InShop(ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
	return r.db.InShop(ctx, shopID, fn)
}

// InBatch runs fn in the transaction of one batch. See sqldb.DB.InBatch.
func (r *Writer) InBatch(ctx context.Context, shopIDs []int64, wait bool, fn func(*sqldb.ShopsTx) error) error {
	return r.db.InBatch(ctx, shopIDs, wait, fn)
}

// LockOrders is the read that locks orders, and puts them in locked.
func (r *Writer) LockOrders(tx *sqldb.ShopsTx, ids []model.OrderID, locked map[model.OrderID]*model.Order) sqldb.Read {
	query := "SELECT " + Columns + " FROM " + r.db.WithPrimaryKey("tb_voucher_order") +
		" WHERE " + tx.OfShops() + " AND id IN " + sqldb.IDList(ids) + " ORDER BY id" + tx.ForUpdate()
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: func(rows *sql.Rows) error {
		orders, err := Scan(rows)
		for i := range orders {
			locked[orders[i].ID] = &orders[i]
		}
		return err
	}}
}

// Moved is a locked order as it is stored, and as it is to be.
type Moved struct{ Before, After model.Order }

// MoveAtCommit stores moves when the transaction commits. Orders that change in the same way share an UPDATE.
func (r *Writer) MoveAtCommit(tx *sqldb.ShopsTx, moves []Moved) {
	alike := map[assignments][]model.OrderID{}
	for i := range moves {
		set := assignmentsOf(&moves[i].Before, &moves[i].After)
		alike[set] = append(alike[set], moves[i].After.ID)
	}
	for set, ids := range alike {
		var columns []string
		var args []any
		for _, a := range set {
			if a.sql != "" {
				columns = append(columns, a.sql)
			}
			if strings.HasSuffix(a.sql, "?") {
				args = append(args, a.value)
			}
		}
		tx.DeferToCommit(sqldb.Statement{SQL: "UPDATE " + r.db.WithPrimaryKey("tb_voucher_order") + " SET " + strings.Join(columns, ", ") +
			" WHERE " + tx.OfShops() + " AND id IN " + sqldb.IDList(ids), Args: args})
	}
}

// assignments are the parts of an UPDATE's SET. That of a column which stays is empty.
type assignments [9]assignment

type assignment struct {
	sql   string
	value any
}

func assignmentsOf(before, after *model.Order) assignments {
	due := assignIfChanged("due_time = ?", before.DueTime, after.DueTime)
	useBy := assignIfChanged("use_by = ?", before.UseBy, after.UseBy)
	// So orders of different vouchers are alike. The stores disagree on what it means if use_by is set too.
	if due.value != nil && after.DueTime == after.UseBy && useBy.sql == "" {
		due = assignment{sql: "due_time = use_by"}
	}
	return assignments{
		{"status = ?", int64(after.Status)}, {"update_time = ?", after.UpdateTime}, due, useBy,
		assignIfChanged("live = ?", before.Live, after.Live),
		assignIfChanged("pay_type = ?", &before.PayType, &after.PayType),
		assignIfChanged("pay_time = ?", before.PayTime, after.PayTime),
		assignIfChanged("use_time = ?", before.UseTime, after.UseTime),
		assignIfChanged("refund_time = ?", before.RefundTime, after.RefundTime),
	}
}

func assignIfChanged[T comparable](sql string, before, after *T) assignment {
	switch {
	case before == after, before != nil && after != nil && *before == *after:
		return assignment{}
	case after == nil:
		return assignment{sql, nil}
	}
	return assignment{sql, *after}
}

// An event's columns. Only staff set the rare ones, so a crowd's events leave them out.
const (
	eventColumns = "shop_id, order_id, move, from_status, to_status, pay_type, amount, actor_id, create_time"
	rareColumns  = ", branch_id, override, withdrawn, reason"
)

// AddEventsAtCommit records moves when the transaction commits.
func (r *Writer) AddEventsAtCommit(tx *sqldb.ShopsTx, events []model.Event) {
	columns := eventColumns
	rare := slices.ContainsFunc(events, func(e model.Event) bool { return e.BranchID != 0 || e.Override || e.Withdrawn || e.Reason != "" })
	if rare {
		columns += rareColumns
	}
	tx.DeferToCommit(sqldb.Insert("tb_order_event", columns, events, func(args []any, e *model.Event) []any {
		args = append(args, e.ShopID, int64(e.OrderID), string(e.Move), int64(e.FromStatus), int64(e.ToStatus), int64(e.PayType), e.Amount, e.ActorID, e.CreateTime)
		if rare {
			args = append(args, e.BranchID, e.Override, e.Withdrawn, e.Reason)
		}
		return args
	}))
}
