package history

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// The numbers in tb_voucher_order's status and pay_type.
const (
	unpaid, paid, redeemed, cancelled, refunding, refunded = 1, 2, 3, 4, 5, 6
	byBalance, byAlipay                                    = 1, 2
)

// Books is what SQL holds of one sale and its shop, at one moment.
type Books struct {
	Stock    int64
	Orders   []Order
	Events   []Event // oldest first
	Payments []Payment
	Balances map[int64]int64 // by buyer
	Ledgers  map[int64]int64 // the sum of each buyer's entries
}

// Order is a row of tb_voucher_order.
type Order struct {
	ID, Buyer       int64
	Status, PayType int
	Created         time.Time
}

func holdsUnit(status int) bool { return status <= redeemed }

// Event is a row of tb_order_event.
type Event struct {
	Order    int64
	Move     Action
	From, To int
	Time     time.Time
}

// Payment is a row of tb_payment.
type Payment struct {
	Order int64
	Kept  bool // rather than owed or sent back
}

// Read takes the books from one snapshot, since orders go on expiring. db must parse times.
func Read(ctx context.Context, db *sql.DB, shop int64) (Books, error) {
	b := Books{Balances: map[int64]int64{}, Ledgers: map[int64]int64{}}
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return b, err
	}
	defer func() { _ = tx.Rollback() }()
	each := func(query string, keep func(), columns ...any) error {
		rows, err := tx.QueryContext(ctx, query, shop)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			if err := rows.Scan(columns...); err != nil {
				return err
			}
			keep()
		}
		return rows.Err()
	}
	var (
		o             Order
		e             Event
		p             Payment
		buyer, amount int64
	)
	err = errors.Join(
		tx.QueryRowContext(ctx, "SELECT stock FROM tb_seckill_voucher WHERE shop_id = ?", shop).Scan(&b.Stock),
		each("SELECT id, user_id, status, pay_type, create_time FROM tb_voucher_order WHERE shop_id = ?",
			func() { b.Orders = append(b.Orders, o) }, &o.ID, &o.Buyer, &o.Status, &o.PayType, &o.Created),
		each("SELECT order_id, move, from_status, to_status, create_time FROM tb_order_event WHERE shop_id = ? ORDER BY id",
			func() { b.Events = append(b.Events, e) }, &e.Order, &e.Move, &e.From, &e.To, &e.Time),
		each("SELECT order_id, status = 1 FROM tb_payment WHERE shop_id = ?",
			func() { b.Payments = append(b.Payments, p) }, &p.Order, &p.Kept),
		each("SELECT user_id, amount FROM tb_balance WHERE shop_id = ?",
			func() { b.Balances[buyer] = amount }, &buyer, &amount),
		each("SELECT user_id, amount FROM tb_balance_entry WHERE shop_id = ?",
			func() { b.Ledgers[buyer] += amount }, &buyer, &amount),
	)
	return b, err
}
