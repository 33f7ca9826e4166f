package order

import (
	"context"
	"errors"
	"maps"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/digits"
	"github.com/voucherd/voucherd/pkg/seq"
)

const (
	redeemCodeDigits = 12
	// maxCodeAttempts is far more than 12 random digits ever need to find a free code.
	maxCodeAttempts = 4
)

// RedeemCode returns the code of a live order. Only its buyer may see it.
func (s *Orders) RedeemCode(ctx context.Context, order *model.Order) (string, error) {
	if !order.Status.Live() {
		return "", order.WrongState(model.Act{Move: model.MoveRedeem}, "", s.zone)
	}
	codes, err := s.redeemCodes(ctx, []model.Order{*order})
	return codes[order.ID], err
}

// redeemCodes returns the orders' codes, making those that have not been asked for before.
func (s *Orders) redeemCodes(ctx context.Context, orders []model.Order) (map[model.OrderID]string, error) {
	codes := map[model.OrderID]string{}
	for shopID, group := range seq.GroupBy(orders, func(o model.Order) int64 { return o.ShopID }) {
		ofShop, err := s.shopCodes(ctx, shopID, seq.Map(group, func(o model.Order) model.OrderID { return o.ID }))
		if err != nil {
			return nil, err
		}
		maps.Copy(codes, ofShop)
	}
	return codes, nil
}

func (s *Orders) shopCodes(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]string, error) {
	for range maxCodeAttempts {
		codes, err := s.codes.Of(ctx, shopID, ids)
		if err != nil || len(codes) == len(ids) {
			return codes, err
		}
		candidates := map[model.OrderID]string{}
		for _, id := range ids {
			if codes[id] == "" {
				candidates[id] = digits.Random(redeemCodeDigits)
			}
		}
		if err := s.codes.AddIfFree(ctx, shopID, candidates); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("found no free redeem code")
}
