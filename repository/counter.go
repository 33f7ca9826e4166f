package repository

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
)

type redeemCode struct {
	OrderID model.OrderID
	ShopID  int64
	Code    string
}

// RedeemCodes returns the codes that the shop has made for the orders.
func (db *DB) RedeemCodes(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]string, error) {
	rows, err := all[redeemCode](db.read(ctx).Where("shop_id = ? AND order_id IN ?", shopID, ids))
	codes := make(map[model.OrderID]string, len(rows))
	for _, row := range rows {
		codes[row.OrderID] = row.Code
	}
	return codes, err
}

// OfferRedeemCodes stores each code, unless its order has one or the shop has given it to another.
func (db *DB) OfferRedeemCodes(ctx context.Context, shopID int64, codes map[model.OrderID]string) error {
	var args []any
	for _, id := range slices.Sorted(maps.Keys(codes)) { // racing callers lock in one order
		args = append(args, id, shopID, codes[id])
	}
	values := strings.Repeat(",(?,?,?)", len(codes))[1:]
	return db.write(ctx).Exec(db.insertIgnore()+" INTO tb_redeem_code (order_id, shop_id, code) VALUES "+values, args...).Error
}

// OrderByCode returns the ID of the shop's order that has the code.
func (db *DB) OrderByCode(ctx context.Context, shopID int64, code string) (model.OrderID, error) {
	row, err := one[redeemCode](db.read(ctx).Where("shop_id = ? AND code = ?", shopID, code), model.ErrOrderNotFound)
	if err != nil {
		return 0, err
	}
	return row.OrderID, nil
}

// ShopOrder returns one of the shop's orders.
func (db *DB) ShopOrder(ctx context.Context, shopID int64, id model.OrderID) (*model.Order, error) {
	return one[model.Order](db.read(ctx).Where("shop_id = ? AND id = ?", shopID, id), model.ErrOrderNotFound)
}

// UnpaidOrders lists the newest of a buyer's unpaid orders at the shop.
func (db *DB) UnpaidOrders(ctx context.Context, shopID, userID int64, limit int) ([]model.Order, error) {
	q := db.filterOrders(db.read(ctx), shopID, model.OrderQuery{UserID: userID, Status: model.Unpaid})
	return all[model.Order](q.Order(newestFirst).Limit(limit))
}
