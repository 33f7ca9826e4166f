package order

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

type redeemCode struct {
	OrderID model.OrderID
	ShopID  int64
	Code    string
}

// RedeemCodes is the redeem codes that buyers show at the counter.
type RedeemCodes struct{ db *sqldb.DB }

func NewRedeemCodes(db *sqldb.DB) *RedeemCodes { return &RedeemCodes{db} }

// Of returns the codes that the shop has made for the orders.
func (r *RedeemCodes) Of(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]string, error) {
	rows, err := sqldb.All[redeemCode](r.db.Read(ctx).Where("shop_id = ? AND order_id IN ?", shopID, ids))
	codes := make(map[model.OrderID]string, len(rows))
	for _, row := range rows {
		codes[row.OrderID] = row.Code
	}
	return codes, err
}

// AddIfFree stores each code, unless its order has one or the shop has given it to another order.
func (r *RedeemCodes) AddIfFree(ctx context.Context, shopID int64, codes map[model.OrderID]string) error {
	var args []any
	for _, id := range slices.Sorted(maps.Keys(codes)) { // racing callers lock in one order
		args = append(args, id, shopID, codes[id])
	}
	values := strings.Repeat(",(?,?,?)", len(codes))[1:]
	return r.db.Write(ctx).Exec(r.db.InsertIgnore()+" INTO tb_redeem_code (order_id, shop_id, code) VALUES "+values, args...).Error
}

// OrderID returns the ID of the shop's order that has the code.
func (r *RedeemCodes) OrderID(ctx context.Context, shopID int64, code string) (model.OrderID, error) {
	row, err := sqldb.One[redeemCode](r.db.Read(ctx).Where("shop_id = ? AND code = ?", shopID, code), model.ErrOrderNotFound)
	if err != nil {
		return 0, err
	}
	return row.OrderID, nil
}
