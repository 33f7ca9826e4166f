package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// pagesAtOnce keeps a result near a megabyte.
const pagesAtOnce = 100

// auditDraws makes each draw again from its seed and its tickets.
func (r *Reports) auditDraws(ctx context.Context) (findings []string, _ error) {
	q := r.db.Report(ctx)
	for after := int64(0); len(findings) < maxFindings; {
		draws, err := sqldb.All[model.Draw](q.Where("voucher_id > ? AND draw_time IS NOT NULL", after).Order("voucher_id").Limit(model.MaxPageSize))
		if err != nil || len(draws) == 0 {
			return findings, err
		}
		for _, d := range draws {
			finding, err := shopReader{r.db, q, d.ShopID}.auditDraw(d)
			if err != nil {
				return nil, err
			}
			if after = d.VoucherID; finding != "" {
				findings = append(findings, fmt.Sprintf("shop %d: the draw of voucher %d %s", d.ShopID, d.VoucherID, finding))
			}
		}
	}
	return findings, nil
}

func (r shopReader) auditDraw(stored model.Draw) (finding string, _ error) {
	winners := r.q.Model(&model.LineEntry{}).Where("shop_id = ? AND voucher_id = ? AND order_id <> 0", r.shopID, stored.VoucherID).Session(&gorm.Session{})
	// This comes first: up to the last winner nothing changes any more, however the line moves on.
	var won, last int64
	if err := winners.Select("COUNT(*), COALESCE(MAX(place), -1)").Row().Scan(&won, &last); err != nil {
		return "", err
	}
	line, stayed, err := r.drawnLine(stored.VoucherID, last)
	if err != nil {
		return "", err
	}
	again, redrawn := stored, slices.Clone(line)
	again.Order(redrawn)
	if again.Digest != stored.Digest || !slices.EqualFunc(line, redrawn, model.Entrant.Is) {
		return "does not follow from its seed and tickets", nil
	}
	if won != stayed { // a draw's buyer has no order before their turn, so no limit can cost them it
		return "passed a ticket over", nil
	}
	for after := int64(0); ; {
		some, err := sqldb.All[model.LineEntry](winners.Where("user_id > ?", after).Order("user_id").Limit(readRows))
		if err != nil || len(some) == 0 {
			return "", err
		}
		for _, e := range some {
			if after = e.UserID; e.Place >= int64(len(line)) || !line[e.Place].Is(model.NewEntrant(e.UserID, e.Ticket)) {
				return fmt.Sprintf("gave user %d the turn of another ticket", e.UserID), nil
			}
		}
	}
}

// drawnLine reads a draw's entrants in their stored order, and counts those up to a place who have not left.
func (r shopReader) drawnLine(voucherID, upTo int64) (line []model.Entrant, stayed int64, _ error) {
	for first := 0; ; first += pagesAtOnce {
		pages, err := sqldb.All[model.LinePage](r.q.Where("shop_id = ? AND voucher_id = ? AND page >= ?", r.shopID, voucherID, first).Order("page").Limit(pagesAtOnce))
		for _, page := range pages {
			stayed += page.Stayed(upTo + 1)
			tickets := strings.Fields(page.Tickets)
			for i := range min(len(tickets), len(page.Buyers)) { // the digest shows any that are missing
				line = append(line, model.NewEntrant(page.Buyers[i], tickets[i]))
			}
		}
		if err != nil || len(pages) < pagesAtOnce {
			return line, stayed, err
		}
	}
}
