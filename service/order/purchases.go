package order

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/ratelimit"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/idempotency"
	"github.com/voucherd/voucherd/service/stage"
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

	checkStage *batch.Batcher[stage.None, purchase, checked]
	placeStage *batch.Joint[purchase, model.OrderID]
}

func NewPurchases(vouchers *shoprepo.Vouchers, placer *Placer, limiter *ratelimit.Limiter, stages *stage.Set, clock model.Clock) *Purchases {
	s := &Purchases{vouchers: vouchers, placer: placer, limiter: limiter, clock: clock}
	s.checkStage = stage.New(stages, "purchase_check", s.check)
	s.placeStage = stage.NewJoint(stages, "purchase", s.placeAll)
	return s
}

type purchase struct {
	model.Bid
	voucherID int64
	claim     idempotency.Claim
}

// checked is the shop that has a purchase's voucher, or why the purchase goes no further.
type checked struct {
	shopID int64
	err    error
}

type purchasing = batch.Item[purchase, model.OrderID]

// buyRequest is what a key for a purchase is bound to. It leaves the price out, so that a retry finds its order at any price.
type buyRequest struct {
	VoucherID int64 `json:"voucherId"`
}

// Buy places an order of an ordinary voucher. With a key, a repeated request returns the first order.
func (s *Purchases) Buy(ctx context.Context, bid model.Bid, voucherID form.Field[int64], key string) (model.OrderID, error) {
	if !voucherID.Given {
		return 0, model.Invalid("voucherId", "不能为空", "is required")
	}
	p := purchase{Bid: bid, voucherID: voucherID.Value}
	found, err := s.checkStage.Do(ctx, stage.None{}, p)
	if err := cmp.Or(err, found.err); err != nil {
		return 0, err
	}
	request := idempotency.Request{UserID: bid.UserID, Route: "buy", Key: key, Time: s.clock.Now(), Body: buyRequest{p.voucherID}}
	if p.claim, err = request.ClaimAt(found.shopID); err != nil {
		return 0, err
	}
	id, err := s.placeStage.Do(ctx, batch.Key{Owner: found.shopID, Lock: bid.UserID}, p)
	if errors.Is(err, sqldb.ErrUnknownOutcome) || errors.Is(err, batch.ErrAbandoned) {
		return 0, model.ErrOrderPending
	}
	return id, err
}

// check finds each purchase's shop, and counts it against its buyer's limit.
func (s *Purchases) check(ctx context.Context, _ stage.None, purchases []purchase, results []checked) error {
	shops, err := s.vouchers.ShopsOf(ctx, seq.Map(purchases, func(p purchase) int64 { return p.voucherID }))
	if err != nil {
		return err
	}
	var quotas []ratelimit.Quota
	var counted []*checked
	for i, p := range purchases {
		if results[i] = (checked{shops[p.voucherID], model.ErrVoucherNotFound}); results[i].shopID != 0 {
			quotas, counted = append(quotas, ordersPerMinute.ForUser(p.UserID)), append(counted, &results[i])
		}
	}
	for i, err := range s.limiter.UseEach(ctx, quotas) {
		counted[i].err = err
	}
	return nil
}

func (s *Purchases) placeAll(ctx context.Context, items []*purchasing, alone bool) error {
	placed := 0
	err := s.placer.WithIDs(ctx, func() error {
		return s.vouchers.InBatch(ctx, stage.Owners(items), alone, func(tx *sqldb.ShopsTx) (err error) {
			placed, err = s.placeIn(ctx, tx, items)
			return err
		})
	})
	if err == nil {
		s.placer.CountCommitted(placed)
	}
	return err
}

// placeIn gives each purchase its outcome, and returns how many orders are new.
func (s *Purchases) placeIn(ctx context.Context, tx *sqldb.ShopsTx, items []*purchasing) (int, error) {
	vouchers := map[int64]*model.Voucher{}
	keys, reads := idempotency.NewBatch[model.OrderID](tx, seq.Map(items, func(p *purchasing) idempotency.Claim { return p.In.claim }))
	ids := seq.Map(items, func(p *purchasing) int64 { return p.In.voucherID })
	if err := tx.ReadAll(append(reads, s.vouchers.Read(stage.Owners(items), ids, vouchers))...); err != nil {
		return 0, err
	}
	now := s.clock.Now()
	var accepted []*purchasing
	for _, p := range items {
		var repeated bool
		if repeated, p.Err = keys.Replay(p.In.claim, &p.Out); repeated {
			continue
		}
		if p.Err = checkPurchase(vouchers[p.In.voucherID], p.In.Bid, now); p.Err == nil {
			accepted = append(accepted, p)
		}
	}
	if len(accepted) == 0 {
		return 0, sqldb.ErrNothingToWrite
	}
	byVoucher := slices.Collect(maps.Values(seq.GroupBy(accepted, func(p *purchasing) int64 { return p.In.voucherID })))
	holders, err := s.placer.Place(ctx, tx, seq.Map(byVoucher, func(group []*purchasing) Placement {
		return Placement{vouchers[group[0].In.voucherID], seq.Map(group, func(p *purchasing) model.Bid { return p.In.Bid })}
	}), now)
	for i := range holders {
		for n, p := range byVoucher[i] {
			p.Out = holders[i][n].ID
			err = cmp.Or(err, keys.Use(p.In.claim, p.Out))
		}
	}
	if err != nil {
		return 0, err
	}
	return len(accepted), keys.Store()
}

func checkPurchase(v *model.Voucher, bid model.Bid, now time.Time) error {
	if v == nil {
		return model.ErrVoucherNotFound
	}
	if v.Type != model.VoucherOrdinary {
		return model.Invalid("voucherId", "是秒杀券，请通过秒杀接口抢购", "is a flash sale: use /voucher-order/seckill/%d", v.ID)
	}
	if refusal := v.OnSale(now); refusal != nil {
		return refusal
	}
	if !bid.Accepts(v.PayValue) {
		return model.PriceChanged(v.PayValue)
	}
	return nil
}
