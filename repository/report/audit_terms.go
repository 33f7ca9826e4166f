package report

import (
	"context"
	"fmt"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// auditTimes holds orders to those of their terms that go by the zone's calendar, which SQL does not know.
// It reads only the orders of vouchers that have, or have had, such terms.
func (r *Reports) auditTimes(ctx context.Context, zone *time.Location) (findings []string, err error) {
	const timed = "(use_from IS NOT NULL OR valid_days IS NOT NULL OR use_hours IS NOT NULL OR closed_dates IS NOT NULL)"
	q := r.db.Report(ctx)
	for _, table := range []struct{ name, voucherID string }{{"tb_voucher", "id"}, {"tb_past_terms", "voucher_id"}} {
		for last := (model.PastTerms{}); ; {
			versions, err := sqldb.All[model.PastTerms](q.Table(table.name).
				Select(table.voucherID+" AS voucher_id, terms_version, shop_id, use_from, valid_days, use_hours, closed_dates").
				Where(timed+" AND ("+table.voucherID+" > ? OR "+table.voucherID+" = ? AND terms_version > ?)", last.VoucherID, last.VoucherID, last.TermsVersion).
				Order("voucher_id, terms_version").Limit(model.MaxPageSize))
			if err != nil {
				return nil, err
			}
			if len(versions) == 0 {
				break
			}
			for _, last = range versions {
				if err := (shopReader{r.db, q, last.ShopID}).auditVersion(last, zone, &findings); err != nil || len(findings) >= maxFindings {
					return findings, err
				}
			}
		}
	}
	return findings, nil
}

func (r shopReader) auditVersion(terms model.PastTerms, zone *time.Location, findings *[]string) error {
	note := func(finding string, id model.OrderID) {
		*findings = append(*findings, fmt.Sprintf("shop %d: "+finding, r.shopID, id))
	}
	const ordersAtOnce = 500 // leaves room for their events within one result
	for after := model.OrderID(0); len(*findings) < maxFindings; {
		orders, err := sqldb.All[model.Order](r.orders(model.OrderQuery{VoucherID: terms.VoucherID}).
			Where("terms_version = ? AND id > ?", terms.TermsVersion, after).Order("id").Limit(ordersAtOnce))
		if err != nil || len(orders) == 0 {
			return err
		}
		for _, o := range orders {
			if after = o.ID; outlivesValidDays(o, &terms.Terms, zone) {
				note("order %d outlives its valid days", o.ID)
			}
		}
		redemptions, err := sqldb.All[model.Event](r.q.Table(r.db.WithIndex("tb_order_event", "ix_event_order")).
			Where("shop_id = ? AND move = ? AND override = 0", r.shopID, model.MoveRedeem).
			Where("order_id IN " + sqldb.IDList(seq.Map(orders, func(o model.Order) model.OrderID { return o.ID }))))
		if err != nil {
			return err
		}
		for _, e := range redemptions {
			if terms.Forbids(e.CreateTime, zone) != "" {
				note("order %d was redeemed outside its terms, and no owner set them aside", e.OrderID)
			}
		}
	}
	return nil
}

// outlivesValidDays leaves out an order that was paid at the counter, since that used it up.
func outlivesValidDays(o model.Order, terms *model.Terms, zone *time.Location) bool {
	if o.PayTime == nil || o.PayType == model.PayCounter {
		return false
	}
	end := terms.ValidUntil(*o.PayTime, zone)
	return end != nil && (o.UseBy == nil || o.UseBy.After(*end))
}
