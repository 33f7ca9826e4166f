package shop

import (
	"cmp"
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// UpdateSeries changes the fields that were sent in a sale and in all later ones of its series, and returns those sales.
// It passes over later ones that are withdrawn.
func (s *Vouchers) UpdateSeries(ctx context.Context, actor model.Actor, id int64, in form.SeriesEdit) (sales []*model.Voucher, err error) {
	ids, err := s.vouchers.SeriesFrom(ctx, actor.ShopID, id)
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, model.Invalid("id", "不属于任何系列", "is not a sale of a series")
	}
	defer s.dropCopies(ctx, actor.ShopID, ids...)
	err = s.vouchers.InShop(ctx, actor.ShopID, func(tx *sqldb.ShopTx) error {
		sales = nil // a transaction may run more than once
		var first model.Voucher
		for i, id := range ids {
			sale, err := s.edit(tx, actor, id, model.ActionEdit, func(v *model.Voucher) error {
				if i == 0 {
					first = *v
				}
				opened, moved := *v, in.DaysLater(model.DaysBetween(*first.BeginTime, *v.BeginTime, s.zone), s.zone)
				return s.inSeries(cmp.Or(s.apply(actor, moved, v), in.ApplyTotal(v)), i, &opened)
			})
			if err == nil {
				sales = append(sales, sale)
			} else if i == 0 || model.AsError(err) != model.ErrEditWithdrawn {
				return err
			}
		}
		return nil
	})
	return sales, err
}

// inSeries says which sale a refusal is about, unless that is the request's own, at position 0.
func (s *Vouchers) inSeries(err error, position int, sale *model.Voucher) error {
	refusal := model.AsError(err)
	if refusal == nil || position == 0 {
		return err
	}
	named := *refusal
	named.Message = model.Textf("%s（%s 的场次）", "%s (in the sale of %s)", refusal.Message, model.DayOf(*sale.BeginTime, s.zone).Date())
	return &named
}
