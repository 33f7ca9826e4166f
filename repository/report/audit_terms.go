package report

import (
	"context"
	"fmt"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// timeAudit holds orders to those of their terms that go by the zone's calendar, which SQL does not know.
type timeAudit struct {
	zone     *time.Location
	findings []string
}

// auditTimes reads only the orders of vouchers that have, or have had, such terms.
func (r *Reports) auditTimes(ctx context.Context, zone *time.Location) ([]string, error) {
	timed := func(table string) string {
		return fmt.Sprintf("(%s.use_from IS NOT NULL OR %[1]s.valid_days IS NOT NULL OR %[1]s.use_hours IS NOT NULL OR %[1]s.closed_dates IS NOT NULL)", table)
	}
	q, audit := r.db.Report(ctx), &timeAudit{zone: zone}
	for after := int64(0); ; {
		vouchers, err := sqldb.All[model.Voucher](q.Table("tb_voucher v").Where("v.id > ? AND ("+timed("v")+
			" OR EXISTS (SELECT 1 FROM tb_past_terms t WHERE t.shop_id = v.shop_id AND t.voucher_id = v.id AND "+timed("t")+"))", after).
			Order("v.id").Limit(model.MaxPageSize))
		if err != nil || len(vouchers) == 0 {
			return audit.findings, err
		}
		for _, v := range vouchers {
			if err := audit.voucher(shopReader{r.db, q, v.ShopID}, v); err != nil || len(audit.findings) >= maxFindings {
				return audit.findings, err
			}
			after = v.ID
		}
	}
}

func (a *timeAudit) voucher(shop shopReader, v model.Voucher) error {
	versions, err := shop.termsVersions(v)
	if err != nil {
		return err
	}
	const ordersAtOnce = 500 // leaves room for their events within one result
	for after := model.OrderID(0); len(a.findings) < maxFindings; {
		// An order of a version that is gone has a check of its own, and one of a newer version is left for the next audit.
		orders, err := sqldb.All[model.Order](shop.orders(model.OrderQuery{VoucherID: v.ID}).Where("id > ?", after).Order("id").Limit(ordersAtOnce))
		if err != nil || len(orders) == 0 {
			return err
		}
		redemptions, err := sqldb.All[model.Event](shop.q.Table(shop.db.WithIndex("tb_order_event", "ix_event_order")).
			Where("shop_id = ? AND move = ? AND override = 0", shop.shopID, model.MoveRedeem).
			Where("order_id IN " + sqldb.IDList(seq.Map(orders, func(o model.Order) model.OrderID { return o.ID }))))
		if err != nil {
			return err
		}
		byOrder := seq.GroupBy(redemptions, func(e model.Event) model.OrderID { return e.OrderID })
		for _, o := range orders {
			after, o.Terms = o.ID, new(versions[o.TermsVersion])
			a.order(o, byOrder[o.ID])
		}
	}
	return nil
}

// termsVersions returns the terms of a voucher that was read before, by version.
func (r shopReader) termsVersions(v model.Voucher) (map[int64]model.Terms, error) {
	versions := map[int64]model.Terms{v.TermsVersion: v.Terms}
	for from := int64(0); from < v.TermsVersion; from += readRows {
		past, err := sqldb.All[model.PastTerms](r.q.Where("shop_id = ? AND voucher_id = ? AND terms_version >= ? AND terms_version < ?", r.shopID, v.ID, from, from+readRows))
		if err != nil {
			return nil, err
		}
		for _, p := range past {
			versions[p.TermsVersion] = p.Terms
		}
	}
	return versions, nil
}

func (a *timeAudit) order(o model.Order, redemptions []model.Event) {
	note := func(finding string) {
		a.findings = append(a.findings, fmt.Sprintf("shop %d: order %d %s, in the zone %s", o.ShopID, o.ID, finding, a.zone))
	}
	if o.PayTime != nil && o.PayType != model.PayCounter { // paying at the counter uses an order up
		if end := o.ValidUntil(*o.PayTime, a.zone); end != nil && (o.UseBy == nil || o.UseBy.After(*end)) {
			note("outlives its valid days")
		}
	}
	for _, e := range redemptions {
		if o.Forbids(e.CreateTime, a.zone) != "" {
			note("was redeemed outside its terms without an override")
		}
	}
}
