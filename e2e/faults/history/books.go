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
	byBalance, byAlipay, free                              = 1, 2, 5
)

// Books is what SQL holds of one shop, at one moment.
type Books struct {
	Stock    int64
	Orders   []Order
	Events   []Event // oldest first
	Payments []Payment
	Balances map[int64]int64 // by buyer
	Entries  []Entry         // oldest first
}

// Order is a row of tb_voucher_order.
type Order struct {
	ID, Buyer       int64
	Status, PayType int
	Unit            int // which of its buyer's units it holds; 0 if none
	Created         time.Time
	Price           int64
	Ordinary        bool // rather than of the flash sale
	PayBy           sql.NullTime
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
	Order       int64
	Transaction string
	Amount      int64
	Kept        bool // rather than owed or sent back
}

// Entry is a row of tb_balance_entry. A top-up has no order.
type Entry struct {
	Buyer, Order    int64
	Amount, Balance int64
}

// Read takes the books from one snapshot, since orders go on expiring. db must parse times.
func Read(ctx context.Context, db *sql.DB, shop int64) (Books, error) {
	b := Books{Balances: map[int64]int64{}}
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
		n             Entry
		buyer, amount int64
	)
	err = errors.Join(
		tx.QueryRowContext(ctx, "SELECT stock FROM tb_seckill_voucher WHERE shop_id = ?", shop).Scan(&b.Stock),
		each(`SELECT id, user_id, status, pay_type, COALESCE(live, 0), create_time, pay_value, pay_by,
			voucher_id NOT IN (SELECT voucher_id FROM tb_seckill_voucher s WHERE s.shop_id = o.shop_id) FROM tb_voucher_order o WHERE shop_id = ?`,
			func() { b.Orders = append(b.Orders, o) }, &o.ID, &o.Buyer, &o.Status, &o.PayType, &o.Unit, &o.Created, &o.Price, &o.PayBy, &o.Ordinary),
		each("SELECT order_id, move, from_status, to_status, create_time FROM tb_order_event WHERE shop_id = ? ORDER BY id",
			func() { b.Events = append(b.Events, e) }, &e.Order, &e.Move, &e.From, &e.To, &e.Time),
		each("SELECT order_id, transaction_id, amount, status = 1 FROM tb_payment WHERE shop_id = ?",
			func() { b.Payments = append(b.Payments, p) }, &p.Order, &p.Transaction, &p.Amount, &p.Kept),
		each("SELECT user_id, amount FROM tb_balance WHERE shop_id = ?",
			func() { b.Balances[buyer] = amount }, &buyer, &amount),
		each("SELECT user_id, order_id, amount, balance FROM tb_balance_entry WHERE shop_id = ? ORDER BY id",
			func() { b.Entries = append(b.Entries, n) }, &n.Buyer, &n.Order, &n.Amount, &n.Balance),
	)
	return b, err
}
