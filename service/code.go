package service

import (
	"context"
	"errors"
	"maps"

	"github.com/voucherd/voucherd/model"
)

const (
	redeemCodeDigits = 12
	// maxCodeOffers is far more than 12 random digits ever need to find a free code.
	maxCodeOffers = 4
)

// RedeemCode returns the code of a live order to its buyer.
func (s *Orders) RedeemCode(ctx context.Context, userID int64, id model.OrderID) (string, error) {
	order, err := s.visible(ctx, userID, id, false)
	if err != nil {
		return "", err
	}
	if !order.Status.Live() {
		return "", order.WrongState(model.Act{Move: model.MoveRedeem}, "", s.zone)
	}
	codes, err := s.redeemCodes(ctx, []model.Order{*order})
	return codes[id], err
}

// redeemCodes returns the orders' codes, making those that have not been asked for before.
func (s *Orders) redeemCodes(ctx context.Context, orders []model.Order) (map[model.OrderID]string, error) {
	byShop := map[int64][]model.OrderID{}
	for _, o := range orders {
		byShop[o.ShopID] = append(byShop[o.ShopID], o.ID)
	}
	codes := map[model.OrderID]string{}
	for shopID, ids := range byShop {
		ofShop, err := s.shopCodes(ctx, shopID, ids)
		if err != nil {
			return nil, err
		}
		maps.Copy(codes, ofShop)
	}
	return codes, nil
}

func (s *Orders) shopCodes(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]string, error) {
	for range maxCodeOffers {
		codes, err := s.db.RedeemCodes(ctx, shopID, ids)
		if err != nil || len(codes) == len(ids) {
			return codes, err
		}
		offers := map[model.OrderID]string{}
		for _, id := range ids {
			if codes[id] == "" {
				offers[id] = randomDigits(redeemCodeDigits)
			}
		}
		if err := s.db.OfferRedeemCodes(ctx, shopID, offers); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("found no free redeem code")
}
