package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	line, err := r.drawnLine(stored.VoucherID)
	if err != nil {
		return "", err
	}
	again, redrawn := stored, slices.Clone(line)
	if again.Order(redrawn); again.Digest != stored.Digest || !slices.EqualFunc(line, redrawn, model.Entrant.Is) {
		return "does not follow from its seed and tickets", nil
	}
	for after := int64(0); ; {
		winners, err := sqldb.All[model.LineEntry](r.q.Where("shop_id = ? AND voucher_id = ? AND user_id > ? AND order_id <> 0", r.shopID, stored.VoucherID, after).
			Order("user_id").Limit(readRows))
		if err != nil || len(winners) == 0 {
			return "", err
		}
		for _, e := range winners {
			if after = e.UserID; e.Place >= int64(len(line)) || !line[e.Place].Is(model.NewEntrant(e.UserID, e.Ticket)) {
				return fmt.Sprintf("gave user %d the turn of another ticket", e.UserID), nil
			}
		}
	}
}

// drawnLine reads a draw's entrants in their stored order.
func (r shopReader) drawnLine(voucherID int64) (line []model.Entrant, _ error) {
	for first := 0; ; first += pagesAtOnce {
		pages, err := sqldb.All[model.LinePage](r.q.Where("shop_id = ? AND voucher_id = ? AND page >= ?", r.shopID, voucherID, first).Order("page").Limit(pagesAtOnce))
		for _, page := range pages {
			tickets := strings.Fields(page.Tickets)
			for i := range min(len(tickets), len(page.Buyers)) { // the digest shows any that are missing
				line = append(line, model.NewEntrant(page.Buyers[i], tickets[i]))
			}
		}
		if err != nil || len(pages) < pagesAtOnce {
			return line, err
		}
	}
}
