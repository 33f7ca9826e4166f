package report

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxFindings bounds what one check reports; a fault that large is found all the same.
const maxFindings = 100

// A check is one statement, so it sees one moment even during a sale. It
// selects a shop and a subject for each breach, and never leaves a shard.
type check struct{ finding, query string }

// indexHint matches the [index] after a table in a check. Left to choose by stale statistics, the planner can make a check quadratic.
var indexHint = regexp.MustCompile(` \[(\w+)\]`)

const (
	saleOrders    = "FROM tb_voucher_order o [ix_order_voucher] WHERE o.shop_id = s.shop_id AND o.voucher_id = s.voucher_id"
	orderEntries  = "FROM tb_balance_entry e [ix_entry_order] WHERE e.shop_id = o.shop_id AND e.order_id = o.id"
	orderPayments = "FROM tb_payment p [ix_payment_order] WHERE p.shop_id = o.shop_id AND p.order_id = o.id AND p.applied = 1"
	orderEvents   = "FROM tb_order_event e [ix_event_order] WHERE e.shop_id = o.shop_id AND e.order_id = o.id"
	eachOrder     = "SELECT o.shop_id, o.id FROM tb_voucher_order o WHERE "
	checkoutWork  = "SELECT 1 FROM tb_outbox w WHERE w.shop_id = x.shop_id AND w.subject = x.number AND w.kind IN "
	itsPayment    = "p.shop_id = x.shop_id AND p.pay_type = x.pay_type AND p.transaction_id = x.transaction_id"
	eachCheckout  = "SELECT x.shop_id, x.order_id FROM tb_checkout x "
	// An order's terms are its voucher's own, v, unless they are past ones, t.
	orderTerms = `SELECT o.shop_id, o.id FROM tb_voucher_order o JOIN tb_voucher v ON v.shop_id = o.shop_id AND v.id = o.voucher_id
		LEFT JOIN tb_past_terms t ON t.shop_id = o.shop_id AND t.voucher_id = o.voucher_id AND t.terms_version = o.terms_version `
	lineEntries = "FROM tb_line_entry x WHERE x.shop_id = s.shop_id AND x.voucher_id = s.voucher_id"
	eachSale    = "SELECT s.shop_id, s.voucher_id FROM tb_seckill_voucher s WHERE "
	noOrder     = "NOT EXISTS (SELECT 1 FROM tb_voucher_order o WHERE o.shop_id = x.shop_id AND o.id = x.order_id)"
)

// Statuses: 1 unpaid, 2 paid, 3 redeemed, 4 cancelled, 5 refunding, 6 refunded.
// Pay types: 1 balance, 2 and 3 gateways, 4 counter, 5 free, 6 other. Payments: 1 kept, 2 owed, 3 sent back.
// Checkouts: 1 open, 2 paid, 3 closed. Draws: 0 none, 1 taking entries, 2 closed, 3 drawn.
var checks = []check{
	{"voucher %d has negative stock",
		eachSale + "s.stock < 0"},
	{"the stock and live orders of voucher %d do not add up to what was put on sale",
		eachSale + "s.total - s.stock <> (SELECT COUNT(*) " + saleOrders + " AND o.status <= 3)"},
	{"user %d holds two live orders of one sale, one of them with no unit",
		`SELECT o.shop_id, o.user_id FROM tb_voucher_order o JOIN tb_seckill_voucher s ON s.shop_id = o.shop_id AND s.voucher_id = o.voucher_id
		WHERE o.status <= 3 AND o.live IS NULL AND EXISTS (SELECT 1 FROM tb_voucher_order d [uk_order_live]
			WHERE d.shop_id = o.shop_id AND d.voucher_id = o.voucher_id AND d.user_id = o.user_id AND d.status <= 3 AND d.id <> o.id)`},
	{"order %d holds a unit that it should not, or lacks one that it should hold",
		`SELECT o.shop_id, o.id FROM tb_voucher_order o JOIN tb_voucher v ON v.shop_id = o.shop_id AND v.id = o.voucher_id
		WHERE (o.live IS NOT NULL) <> (v.type = 1 AND o.status <= 3)`},
	{"order %d has no voucher",
		eachOrder + "NOT EXISTS (SELECT 1 FROM tb_voucher v WHERE v.shop_id = o.shop_id AND v.id = o.voucher_id)"},
	{"the terms of order %d are gone", orderTerms + "WHERE o.terms_version <> v.terms_version AND t.voucher_id IS NULL"},
	{"order %d was redeemed at a branch, and is not for all branches",
		orderTerms + `JOIN tb_order_event e [ix_event_order] ON e.shop_id = o.shop_id AND e.order_id = o.id
		WHERE e.branch_id <> 0 AND COALESCE(t.all_branches, v.all_branches) = 0`},
	{"a redemption of order %d was taken off another branch than the one that made it",
		`SELECT e.shop_id, e.order_id FROM tb_order_event e WHERE e.move IN ('redeem', 'undo')
		GROUP BY e.shop_id, e.order_id, e.branch_id HAVING SUM(CASE e.move WHEN 'redeem' THEN 1 ELSE -1 END) < 0`},
	{"an API key set the terms of order %d aside", "SELECT e.shop_id, e.order_id FROM tb_order_event e WHERE e.actor_id < 0 AND e.override = 1"},
	{"an API key took money off the balance of user %d", "SELECT e.shop_id, e.user_id FROM tb_balance_entry e WHERE e.actor_id < 0 AND e.amount < 0"},
	{"order %d was given away, but has a price", eachOrder + "o.pay_type = 5 AND o.pay_value <> 0"},
	{"the status and pay type of order %d do not fit each other",
		eachOrder + `NOT (o.status IN (1, 4) AND o.pay_type = 0 OR o.status IN (2, 6) AND o.pay_type IN (1, 2, 3, 5, 6)
		OR o.status = 3 AND o.pay_type IN (1, 2, 3, 4, 5, 6) OR o.status = 5 AND o.pay_type IN (2, 3, 6))`},
	{"the events of order %d do not lead to its status",
		eachOrder + "o.status - 1 <> (SELECT COALESCE(SUM(e.to_status - e.from_status), 0) " + orderEvents + ")"},
	{"an event of order %d has another amount than its price",
		"SELECT o.shop_id, o.id FROM tb_order_event e JOIN tb_voucher_order o ON o.shop_id = e.shop_id AND o.id = e.order_id WHERE e.amount <> o.pay_value"},
	{"the balance of user %d is negative or differs from its ledger",
		`SELECT b.shop_id, b.user_id FROM tb_balance b WHERE b.amount < 0 OR b.amount <>
		(SELECT COALESCE(SUM(e.amount), 0) FROM tb_balance_entry e [ix_entry_user] WHERE e.shop_id = b.shop_id AND e.user_id = b.user_id)`},
	{"user %d has ledger entries but no balance",
		`SELECT e.shop_id, e.user_id FROM tb_balance_entry e
		WHERE NOT EXISTS (SELECT 1 FROM tb_balance b WHERE b.shop_id = e.shop_id AND b.user_id = e.user_id)`},
	// The right payment counts 1, the right refund 10 and any other entry 100, so the sum tells exactly which entries exist.
	{"order %d was not charged to, or refunded to, its buyer's balance exactly once",
		eachOrder + `CASE WHEN o.pay_type <> 1 THEN 0 WHEN o.status = 6 THEN 11 ELSE 1 END <> (SELECT COALESCE(SUM(CASE
			WHEN e.user_id = o.user_id AND e.kind = 'pay' AND e.amount = -o.pay_value THEN 1
			WHEN e.user_id = o.user_id AND e.kind = 'refund' AND e.amount = o.pay_value THEN 10
			ELSE 100 END), 0) ` + orderEntries + " AND e.kind <> 'import')"},
	{"order %d does not have exactly the gateway payment that its status needs",
		eachOrder + `CASE WHEN o.pay_type IN (2, 3, 6) THEN 1 ELSE 0 END <> (SELECT COALESCE(SUM(CASE
			WHEN p.amount = o.pay_value AND p.pay_type = o.pay_type AND p.status = CASE o.status WHEN 5 THEN 2 WHEN 6 THEN 3 ELSE 1 END THEN 1
			ELSE 100 END), 0) ` + orderPayments + ")"},
	{"payment %d paid no order, yet is neither owed nor sent back",
		"SELECT x.shop_id, x.id FROM tb_payment x WHERE x.applied = 0 AND x.status NOT IN (2, 3)"},
	{"payment %d has no order", "SELECT x.shop_id, x.id FROM tb_payment x WHERE " + noOrder},
	{"order %d has a paid checkout without its payment",
		eachCheckout + "WHERE x.status = 2 AND NOT EXISTS (SELECT 1 FROM tb_payment p [uk_payment_transaction] WHERE " + itsPayment + " AND p.order_id = x.order_id)"},
	{"order %d has an open checkout that nothing asks the gateway about",
		eachCheckout + "WHERE x.status = 1 AND NOT EXISTS (" + checkoutWork + "('check_alipay', 'check_wechat'))"},
	{"order %d has a checkout's payment that is owed, and that nothing sends back",
		eachCheckout + "JOIN tb_payment p [uk_payment_transaction] ON " + itsPayment +
			" WHERE x.status = 2 AND p.status = 2 AND NOT EXISTS (" + checkoutWork + "('refund_alipay', 'refund_wechat'))"},
	{"order %d has checkouts but is gone", eachCheckout + "WHERE " + noOrder},
	{"ledger entry %d has no order", "SELECT x.shop_id, x.id FROM tb_balance_entry x WHERE x.kind IN ('pay', 'refund') AND " + noOrder},
	{"order %d has events but is gone", "SELECT x.shop_id, x.order_id FROM tb_order_event x WHERE " + noOrder},
	{"the count of those who wait for voucher %d differs from its entries",
		eachSale + "s.draw_step < 3 AND s.waiting <> (SELECT COUNT(*) " + lineEntries + " AND x.order_id = 0 AND x.place >= s.front)"},
	{"the count of those who wait for voucher %d differs from the places in its line",
		eachSale + `s.draw_step IN (0, 3) AND s.waiting <> s.places - s.front - (SELECT COALESCE(SUM(LENGTH(REPLACE(
			SUBSTR(p.gone, CASE WHEN s.front > p.page * 500 THEN s.front - p.page * 500 + 1 ELSE 1 END), '0', ''))), 0)
			FROM tb_line_page p WHERE p.shop_id = s.shop_id AND p.voucher_id = s.voucher_id)`},
	{"the line of voucher %d served a buyer out of turn", eachSale + "EXISTS (SELECT 1 " + lineEntries + " AND x.order_id <> 0 AND x.place >= s.front)"},
	{"user %d won an order in a line, and does not have it",
		`SELECT x.shop_id, x.user_id FROM tb_line_entry x WHERE x.order_id <> 0 AND NOT EXISTS (SELECT 1 FROM tb_voucher_order o
			WHERE o.shop_id = x.shop_id AND o.id = x.order_id AND o.user_id = x.user_id AND o.voucher_id = x.voucher_id)`},
	{"order %d is of a draw, and no entry won it",
		`SELECT o.shop_id, o.id FROM tb_seckill_voucher s JOIN tb_voucher_order o [ix_order_voucher] ON o.shop_id = s.shop_id AND o.voucher_id = s.voucher_id
		WHERE s.draw_step <> 0 AND NOT EXISTS (SELECT 1 FROM tb_line_entry x
			WHERE x.shop_id = o.shop_id AND x.voucher_id = o.voucher_id AND x.user_id = o.user_id AND x.order_id = o.id)`},
}

// limitCheck lets imported orders off, since an import keeps a buyer's doubles. They have their vouchers' first terms, and a limit of 1.
func limitCheck(imported bool) check {
	const limit = "COALESCE(t.limit_per_buyer, v.limit_per_buyer)"
	c := check{"order %d holds a unit above its buyer's limit", orderTerms + "WHERE o.live > " + limit}
	if imported {
		c.query += " AND (o.terms_version > 0 OR " + limit + " > 1)"
	}
	return c
}

// Audit checks stock, orders and money against the promises, and returns a line for each breach.
// imported says that the database began with an import.
func (r *Reports) Audit(ctx context.Context, zone *time.Location, imported bool) ([]string, error) {
	var findings []string
	for _, c := range slices.Concat(checks, endingChecks, []check{limitCheck(imported), r.undoCheck()}) {
		found, err := r.runCheck(ctx, c)
		if err != nil {
			return nil, fmt.Errorf("check whether %q: %w", c.finding, err)
		}
		findings = append(findings, found...)
	}
	untimely, err := r.auditTimes(ctx, zone)
	if err != nil {
		return nil, fmt.Errorf("check the days and hours of orders: %w", err)
	}
	draws, err := r.auditDraws(ctx)
	if err != nil {
		return nil, fmt.Errorf("check the draws: %w", err)
	}
	summaries, err := r.auditSummaries(ctx)
	if err != nil {
		return nil, fmt.Errorf("check the summaries for reports: %w", err)
	}
	return slices.Concat(findings, untimely, draws, summaries), nil
}

func (r *Reports) runCheck(ctx context.Context, c check) (findings []string, err error) {
	query := indexHint.ReplaceAllString(c.query, r.db.WithIndex("", "$1"))
	var shopID, subject int64
	err = sqldb.EachRow(r.db.Report(ctx).Raw(query+" LIMIT ?", maxFindings), []any{&shopID, &subject}, func() {
		findings = append(findings, fmt.Sprintf("shop %d: "+c.finding, shopID, subject))
	})
	return findings, err
}
