package order

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// RedeemCode is the code of one order.
type RedeemCode struct {
	OrderID model.OrderID
	ShopID  int64
	Code    string
}

// RedeemCodes is the redeem codes that buyers show at the counter.
type RedeemCodes struct{ db *sqldb.DB }

func NewRedeemCodes(db *sqldb.DB) *RedeemCodes { return &RedeemCodes{db} }

// Of returns the codes that have been made for orders of any shops.
func (r *RedeemCodes) Of(ctx context.Context, ids []model.OrderID) (map[model.OrderID]string, error) {
	codes := make(map[model.OrderID]string, len(ids))
	if len(ids) == 0 {
		return codes, nil
	}
	var c RedeemCode
	q := r.db.Read(ctx).Raw("SELECT order_id, code FROM " + r.db.WithPrimaryKey("tb_redeem_code") + " WHERE order_id IN " + sqldb.IDList(ids))
	return codes, sqldb.EachRow(q, []any{(*integer)(&c.OrderID), &c.Code}, func() { codes[c.OrderID] = c.Code })
}

// WriteGroup is equal for the shops whose codes one AddIfFree may store.
func (r *RedeemCodes) WriteGroup(shopID int64) int64 { return r.db.ShardKey(shopID) }

// AddIfFree stores each code, unless its order has one or the shop has given it to another order. It reports whether it stored all.
func (r *RedeemCodes) AddIfFree(ctx context.Context, codes []RedeemCode) (all bool, err error) {
	slices.SortFunc(codes, func(a, b RedeemCode) int { return cmp.Compare(a.OrderID, b.OrderID) }) // racing callers lock in one order
	args := make([]any, 0, 3*len(codes))
	for _, c := range codes {
		args = append(args, int64(c.OrderID), c.ShopID, c.Code)
	}
	insert := r.db.InsertIgnore() + " INTO tb_redeem_code (order_id, shop_id, code) VALUES " + strings.Repeat(",(?,?,?)", len(codes))[1:]
	for attempt := 1; ; attempt++ {
		if added := r.db.Write(ctx).Exec(insert, args...); !sqldb.ShouldRetry(added.Error, attempt) {
			return added.RowsAffected == int64(len(codes)), added.Error
		}
	}
}

// OrderID returns the ID of the shop's order that has the code.
func (r *RedeemCodes) OrderID(ctx context.Context, shopID int64, code string) (model.OrderID, error) {
	row, err := sqldb.One[RedeemCode](r.db.Read(ctx).Where("shop_id = ? AND code = ?", shopID, code), model.ErrOrderNotFound)
	if err != nil {
		return 0, err
	}
	return row.OrderID, nil
}
