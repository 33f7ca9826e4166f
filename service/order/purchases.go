package order

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/repository/ratelimit"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/idempotency"
)

// ordersPerMinute keeps one account from filling a shop's books with unpaid orders of an ordinary voucher.
var ordersPerMinute = ratelimit.Limit{
	Name: "purchase", Max: 600, Window: time.Minute,
	Refusal: model.Refuse(model.CodeRateLimited, "下单过于频繁，请一分钟后再试", "Too many orders; wait a minute"),
}

// Purchases sells ordinary vouchers, which have no stock to race for.
type Purchases struct {
	vouchers *shoprepo.Vouchers
	placer   *Placer
	limiter  *ratelimit.Limiter
	clock    model.Clock
}

func NewPurchases(vouchers *shoprepo.Vouchers, placer *Placer, limiter *ratelimit.Limiter, clock model.Clock) *Purchases {
	return &Purchases{vouchers, placer, limiter, clock}
}

// buyRequest is what a key for a purchase is bound to. It leaves the price out, so that a retry finds its order at any price.
type buyRequest struct {
	VoucherID int64 `json:"voucherId"`
}

// Buy places an order of an ordinary voucher. With a key, a repeated request returns the first order.
func (s *Purchases) Buy(ctx context.Context, bid model.Bid, voucherID form.Field[int64], key string) (id model.OrderID, err error) {
	if !voucherID.Given {
		return 0, model.Invalid("voucherId", "不能为空", "is required")
	}
	shopID, err := s.vouchers.ShopOf(ctx, voucherID.Value)
	if err != nil {
		return 0, err
	}
	if err := s.limiter.Use(ctx, ordersPerMinute.ForUser(bid.UserID)); err != nil {
		return 0, err
	}
	request := idempotency.Request{UserID: bid.UserID, Route: "buy", Key: key, Time: s.clock.Now(), Body: buyRequest{voucherID.Value}}
	placed := false // stays so if the key replays an earlier order
	buy := func(tx *sqldb.ShopTx) error {
		placed = false
		return idempotency.Once(tx, request, &id, func() (err error) {
			id, err = s.placeIfOnSale(ctx, tx, bid, voucherID.Value)
			placed = true
			return err
		})
	}
	err = s.placer.RetryOnIDClash(func() error { return s.vouchers.InShop(ctx, shopID, buy) })
	if errors.Is(err, sqldb.ErrUnknownOutcome) {
		return 0, model.ErrOrderPending
	}
	if err == nil && placed {
		s.placer.CountCommitted(1)
	}
	return id, err
}

func (s *Purchases) placeIfOnSale(ctx context.Context, tx *sqldb.ShopTx, bid model.Bid, voucherID int64) (model.OrderID, error) {
	v, err := s.vouchers.GetIn(tx, voucherID)
	if err != nil {
		return 0, err
	}
	if v.Type != model.VoucherOrdinary {
		return 0, model.Invalid("voucherId", "是秒杀券，请通过秒杀接口抢购", "is a flash sale: use /voucher-order/seckill/%d", voucherID)
	}
	now := s.clock.Now()
	if refusal := v.OnSale(now); refusal != nil {
		return 0, refusal
	}
	if !bid.Accepts(v.PayValue) {
		return 0, model.PriceChanged(v.PayValue)
	}
	holders, err := s.placer.Place(ctx, tx, Placement{Voucher: v, Buyers: []int64{bid.UserID}, Now: now})
	if err != nil {
		return 0, err
	}
	return holders[0].ID, nil
}
