package shop

import (
	"context"
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/idempotency"
)

// Vouchers publishes and edits the vouchers of an actor's shop.
type Vouchers struct {
	vouchers *shoprepo.Vouchers
	stamps   *shoprepo.Stamps
	gate     *salerepo.Gate
	clock    model.Clock
}

func NewVouchers(vouchers *shoprepo.Vouchers, stamps *shoprepo.Stamps, gate *salerepo.Gate, clock model.Clock) *Vouchers {
	return &Vouchers{vouchers, stamps, gate, clock}
}

// Get returns a voucher that is not paused.
func (s *Vouchers) Get(ctx context.Context, id int64) (*model.Voucher, error) {
	v, err := s.vouchers.Get(ctx, id)
	if err == nil && v.Status != model.VoucherListed {
		return nil, model.ErrVoucherNotFound
	}
	return v, err
}

// publishRequest is what a key for publishing is bound to. Its three times are Unix milliseconds,
// because stored hashes have them so. Declare any new time as time.Time: UnixMilli of an unset time is not 0.
type publishRequest struct {
	Type        int64  `json:"type"`
	Title       string `json:"title"`
	SubTitle    string `json:"subTitle"`
	Rules       string `json:"rules"`
	PayValue    int64  `json:"payValue"`
	ActualValue int64  `json:"actualValue"`
	Status      int64  `json:"status"`
	PayWithin   int64  `json:"payWithin"`
	Stock       int64  `json:"stock"`
	UseBy       int64  `json:"useBy"`
	BeginTime   int64  `json:"beginTime"`
	EndTime     int64  `json:"endTime"`
}

// Publish stores a new voucher of the given type and returns its ID. The idempotency key may be empty.
func (s *Vouchers) Publish(ctx context.Context, actor model.Actor, voucherType int64, in form.Voucher, key string) (id int64, err error) {
	now := s.clock.Now()
	v, err := form.NewVoucher(in, actor.ShopID, voucherType, now)
	if err != nil {
		return 0, err
	}
	if v.ID, err = s.vouchers.NewID(ctx, v.ShopID); err != nil {
		return 0, err
	}
	defer s.dropCopies(ctx, v.ShopID, v.ID)
	request := idempotency.Request{UserID: actor.UserID, Route: "publish", Key: key, Time: now, Body: publishRequest{
		Type: v.Type, Title: v.Title, SubTitle: v.SubTitle, Rules: v.Rules, PayValue: v.PayValue, ActualValue: v.ActualValue,
		Status: v.Status, PayWithin: in.PayWithin.Value, Stock: in.Stock.Value,
		UseBy: in.UseBy.Value.UnixMilli(), BeginTime: in.BeginTime.Value.UnixMilli(), EndTime: in.EndTime.Value.UnixMilli(),
	}}
	err = s.vouchers.InShop(ctx, v.ShopID, func(tx *sqldb.ShopTx) error {
		id = v.ID
		return idempotency.Once(tx, request, &id, func() error { return s.vouchers.Add(tx, v) })
	})
	// The ID is in a global table, so it is not rolled back with the shop's transaction.
	if stored := err == nil && id == v.ID; !stored && !errors.Is(err, sqldb.ErrUnknownOutcome) {
		_ = s.vouchers.DropID(ctx, v.ID) // an ID that stays leads to no voucher, and does no harm
	}
	return id, err
}

// Update changes the fields that were sent. Orders already placed keep their terms.
func (s *Vouchers) Update(ctx context.Context, actor model.Actor, id int64, in form.Voucher) (*model.Voucher, error) {
	return s.change(ctx, actor.ShopID, id, idempotency.Request{}, in.Apply)
}

// restockRequest is what a key for restocking is bound to.
type restockRequest struct {
	VoucherID int64 `json:"voucherId"`
	Delta     int64 `json:"delta"`
}

// Restock adds units to a flash sale, or withdraws unsold ones. The idempotency key may be empty.
func (s *Vouchers) Restock(ctx context.Context, actor model.Actor, id int64, delta form.Field[int64], key string) (*model.Voucher, error) {
	request := idempotency.Request{UserID: actor.UserID, Route: "restock", Key: key, Time: s.clock.Now(), Body: restockRequest{id, delta.Value}}
	return s.change(ctx, actor.ShopID, id, request, func(v *model.Voucher) error {
		if v.Type != model.VoucherSeckill {
			return model.Invalid("id", "是普通券，没有库存", "is an ordinary voucher, which has no stock")
		}
		var f form.Form
		f.Require("delta", delta.Given)
		f.Check(delta.Value >= -*v.Stock, "delta", "超过了剩余库存 %d", "withdraws more than the %d units left", *v.Stock)
		f.Check(delta.Value <= model.MaxStock-*v.Stock, "delta", "会使库存超过 %d", "would raise the stock above %d", model.MaxStock)
		*v.Stock += delta.Value
		*v.Total += delta.Value
		return f.Err()
	})
}

func (s *Vouchers) change(ctx context.Context, shopID, id int64, request idempotency.Request, edit func(*model.Voucher) error,
) (v *model.Voucher, err error) {
	defer s.dropCopies(ctx, shopID, id) // after an error too: a failed COMMIT may have taken effect
	err = s.vouchers.InShop(ctx, shopID, func(tx *sqldb.ShopTx) error {
		return idempotency.Once(tx, request, &v, func() (err error) {
			if v, err = s.vouchers.Lock(tx, id); err != nil {
				return err
			}
			if err := edit(v); err != nil {
				return err
			}
			v.UpdateTime = s.clock.Now()
			return s.vouchers.Update(tx, v)
		})
	})
	return v, err
}

// dropCopies makes the gate and every instance's catalog read the voucher from SQL again.
func (s *Vouchers) dropCopies(ctx context.Context, shopID, id int64) {
	s.gate.Reset(ctx, id)
	s.stamps.Renew(ctx, shopID)
}
