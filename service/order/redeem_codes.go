package order

import (
	"context"
	"errors"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/digits"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/service/stage"
)

const (
	redeemCodeDigits = 12
	// maxCodeAttempts is far more than 12 random digits ever need to find a free code.
	maxCodeAttempts = 3
	// codesPerInsert takes a full batch of looks at once, and splits one that has many pages of orders.
	codesPerInsert = 1024
)

type codesByOrder = map[model.OrderID]string

// RedeemCodes gives an order its code when its buyer first looks at it.
// That write is a stage of its own, so that a later look never waits for it.
type RedeemCodes struct {
	stored *orderrepo.RedeemCodes
	issue  *batch.Batcher[int64, []*model.Order, codesByOrder]
}

func NewRedeemCodes(stored *orderrepo.RedeemCodes, stages *stage.Set) *RedeemCodes {
	s := &RedeemCodes{stored: stored}
	s.issue = stage.New(stages, "redeem_code", s.issueAll)
	return s
}

// addStored puts the codes that exist already into the views whose readers may see them.
func (s *RedeemCodes) addStored(ctx context.Context, looks []look, views []model.OrderView) error {
	var ids []model.OrderID
	for _, l := range looks {
		if l.showsCode() {
			ids = append(ids, l.order.ID)
		}
	}
	codes, err := s.stored.Of(ctx, ids)
	for i, l := range looks {
		if l.showsCode() {
			views[i].RedeemCode = codes[l.order.ID]
		}
	}
	return err
}

// addMissing issues the codes that addStored did not find.
func (s *RedeemCodes) addMissing(ctx context.Context, looks []look, views []model.OrderView) error {
	var lacking []*model.OrderView
	for i, l := range looks {
		if l.showsCode() && views[i].RedeemCode == "" {
			lacking = append(lacking, &views[i])
		}
	}
	for group, views := range seq.GroupBy(lacking, func(v *model.OrderView) int64 { return s.stored.WriteGroup(v.ShopID) }) {
		codes, err := s.issue.Do(ctx, group, seq.Map(views, func(v *model.OrderView) *model.Order { return &v.Order }))
		if err != nil {
			return err
		}
		for _, view := range views {
			view.RedeemCode = codes[view.ID]
		}
	}
	return nil
}

func (s *RedeemCodes) issueOne(ctx context.Context, order *model.Order) (string, error) {
	codes, err := s.issue.Do(ctx, s.stored.WriteGroup(order.ShopID), []*model.Order{order})
	return codes[order.ID], err
}

// issueAll gives every caller the same map, which has the codes of the whole batch.
func (s *RedeemCodes) issueAll(ctx context.Context, _ int64, asked [][]*model.Order, issued []codesByOrder) error {
	codes := make(codesByOrder, len(asked))
	for i := range issued {
		issued[i] = codes
	}
	for orders := range slices.Chunk(slices.Concat(asked...), codesPerInsert) {
		if err := s.store(ctx, orders, codes); err != nil {
			return err
		}
	}
	return nil
}

// store makes sure that each order has a code in SQL, and the same one in codes.
func (s *RedeemCodes) store(ctx context.Context, orders []*model.Order, codes codesByOrder) error {
	for attempt := 0; ; attempt++ {
		var drawn []orderrepo.RedeemCode
		for _, o := range orders {
			if codes[o.ID] == "" {
				codes[o.ID] = digits.Random(redeemCodeDigits)
				drawn = append(drawn, orderrepo.RedeemCode{OrderID: o.ID, ShopID: o.ShopID, Code: codes[o.ID]})
			}
		}
		if len(drawn) == 0 {
			return nil
		}
		if attempt == maxCodeAttempts {
			return errors.New("found no free redeem code")
		}
		if all, err := s.stored.AddIfFree(ctx, drawn); all || err != nil {
			return err
		}
		// Another look was first, or a code was taken.
		stored, err := s.stored.Of(ctx, seq.Map(drawn, func(c orderrepo.RedeemCode) model.OrderID { return c.OrderID }))
		if err != nil {
			return err
		}
		for _, c := range drawn {
			codes[c.OrderID] = stored[c.OrderID]
		}
	}
}
