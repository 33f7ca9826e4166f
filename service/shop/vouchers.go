package shop

import (
	"cmp"
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/changelog"
	"github.com/voucherd/voucherd/service/idempotency"
)

// Vouchers publishes and edits the vouchers of an actor's shop.
type Vouchers struct {
	vouchers *shoprepo.Vouchers
	draws    *salerepo.Draws
	stamps   *shoprepo.Stamps
	gate     *salerepo.Gate
	log      *changelog.Log
	zone     *time.Location
	clock    model.Clock
}

func NewVouchers(vouchers *shoprepo.Vouchers, draws *salerepo.Draws, stamps *shoprepo.Stamps, gate *salerepo.Gate, log *changelog.Log,
	zone *time.Location, clock model.Clock,
) *Vouchers {
	return &Vouchers{vouchers, draws, stamps, gate, log, zone, clock}
}

// Update changes the fields that were sent. Orders already placed keep their terms.
func (s *Vouchers) Update(ctx context.Context, actor model.Actor, id int64, in form.Voucher) (*model.Voucher, error) {
	return s.change(ctx, actor, id, model.ActionEdit, idempotency.Request{}, func(v *model.Voucher) error { return s.apply(actor, in, v) })
}

func (s *Vouchers) apply(actor model.Actor, in form.Voucher, v *model.Voucher) error {
	before := *v
	if err := in.Apply(v); err != nil {
		return err
	}
	return cmp.Or(form.KeepLine(&before, v, s.clock.Now()), s.checkMeetable(actor, in, before.Terms, v))
}

// checkMeetable refuses terms that could never be met. A voucher keeps the allBranches that it had before its shop became a branch.
func (s *Vouchers) checkMeetable(actor model.Actor, in form.Voucher, had model.Terms, v *model.Voucher) error {
	if v.AllBranches && !had.AllBranches && actor.HeadID != 0 {
		return model.Invalid("allBranches", "只适用于总店的券：本店是分店", "is only for a head shop's vouchers, and this shop is a branch")
	}
	return in.CheckUsable(v, s.clock.Now(), s.zone)
}

// restockRequest is what a key for restocking is bound to.
type restockRequest struct {
	VoucherID int64 `json:"voucherId"`
	Delta     int64 `json:"delta"`
}

// Restock adds units to a flash sale, or takes unsold ones away. The idempotency key may be empty.
func (s *Vouchers) Restock(ctx context.Context, actor model.Actor, id int64, delta form.Field[int64], key string) (*model.Voucher, error) {
	request := idempotency.Request{UserID: actor.UserID, Route: "restock", Key: key, Time: s.clock.Now(), Body: restockRequest{id, delta.Value}}
	return s.change(ctx, actor, id, model.ActionRestock, request, func(v *model.Voucher) error {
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

func (s *Vouchers) change(ctx context.Context, actor model.Actor, id int64, action model.ChangeAction, request idempotency.Request,
	edit func(*model.Voucher) error,
) (v *model.Voucher, err error) {
	defer s.dropCopies(ctx, actor.ShopID, id) // after an error too: a failed COMMIT may have taken effect
	err = s.vouchers.InShop(ctx, actor.ShopID, func(tx *sqldb.ShopTx) error {
		return idempotency.Once(tx, request, &v, func() (err error) {
			v, err = s.edit(tx, actor, id, action, edit)
			return err
		})
	})
	return v, err
}

// edit locks a voucher, lets change edit it, and stores and logs the result.
func (s *Vouchers) edit(tx *sqldb.ShopTx, actor model.Actor, id int64, action model.ChangeAction, change func(*model.Voucher) error) (*model.Voucher, error) {
	v, err := s.vouchers.Lock(tx, id)
	if err != nil {
		return nil, err
	}
	if v.Status == model.VoucherWithdrawn {
		return nil, model.ErrEditWithdrawn
	}
	before, err := s.log.Snapshot(loggedVoucher(v))
	if err != nil {
		return nil, err
	}
	had := v.Terms
	if err := change(v); err != nil {
		return nil, err
	}
	v.UpdateTime = s.clock.Now()
	if err := s.vouchers.Update(tx, v, had); err != nil {
		return nil, err
	}
	return v, s.logChange(tx, actor, action, before, v)
}

func (s *Vouchers) logChange(tx *sqldb.ShopTx, actor model.Actor, action model.ChangeAction, before any, v *model.Voucher) error {
	change := model.Change{ActorID: actor.UserID, Subject: model.SubjectVoucher, SubjectID: v.ID, Name: v.Title, Action: action}
	return s.log.InShop(tx, change, before, loggedVoucher(v))
}

// loggedVoucher adds the units that were put on sale, which unlike the stock change only by an owner's hand.
func loggedVoucher(v *model.Voucher) any {
	return struct {
		*model.Voucher
		Total *int64 `json:"total,omitzero"`
	}{v, v.Total}
}

// dropCopies makes the gate and every instance's catalog read the vouchers from SQL again.
func (s *Vouchers) dropCopies(ctx context.Context, shopID int64, ids ...int64) {
	s.gate.Reset(ctx, ids...)
	s.stamps.Renew(ctx, shopID)
}
