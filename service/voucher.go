package service

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// Vouchers publishes and edits vouchers. Each write is for an owner of the voucher's shop.
type Vouchers struct{ *core }

// Get returns a voucher that is not paused.
func (s *Vouchers) Get(ctx context.Context, id int64) (*model.Voucher, error) {
	v, err := s.db.Voucher(ctx, id)
	if err == nil && v.Status != model.VoucherListed {
		return nil, model.ErrVoucherNotFound
	}
	return v, err
}

// Create publishes a voucher of the given type and returns its ID. The idempotency key may be empty.
func (s *Vouchers) Create(ctx context.Context, userID, voucherType int64, in model.VoucherInput, key string) (id int64, err error) {
	if !in.ShopID.Given {
		return 0, model.Invalid("shopId", "不能为空", "is required")
	}
	if _, err := s.actor(ctx, userID, in.ShopID.Value, model.RoleOwner); err != nil {
		return 0, err
	}
	v, err := model.NewVoucher(in, voucherType, s.Now())
	if err != nil {
		return 0, err
	}
	if v.ID, err = s.db.NewVoucherID(ctx, v.ShopID); err != nil {
		return 0, err
	}
	defer s.voucherChanged(ctx, v.ShopID, v.ID)
	request := s.request(userID, "publish", key, v.Type, v.Title, v.SubTitle, v.Rules, v.PayValue, v.ActualValue, v.Status,
		in.PayWithin.Value, in.Stock.Value, in.UseBy.Value.UnixMilli(), in.BeginTime.Value.UnixMilli(), in.EndTime.Value.UnixMilli())
	err = s.db.InShop(ctx, v.ShopID, func(tx *repository.ShopTx) error {
		id = v.ID
		return once(tx, request, &id, func() error { return tx.AddVoucher(v) })
	})
	return id, err
}

// Update changes the fields that were sent. Orders already placed keep their terms.
func (s *Vouchers) Update(ctx context.Context, userID, id int64, in model.VoucherInput) (*model.Voucher, error) {
	return s.change(ctx, userID, id, repository.Idempotency{}, in.Apply)
}

// Restock adds units to a flash sale, or withdraws unsold ones. The idempotency key may be empty.
func (s *Vouchers) Restock(ctx context.Context, userID, id int64, delta model.Field[int64], key string) (*model.Voucher, error) {
	return s.change(ctx, userID, id, s.request(userID, "restock", key, id, delta.Value), func(v *model.Voucher) error {
		if v.Type != model.VoucherSeckill {
			return model.Invalid("id", "是普通券，没有库存", "is an ordinary voucher, which has no stock")
		}
		var f model.Form
		f.Require("delta", delta.Given)
		f.Check(delta.Value >= -*v.Stock, "delta", "超过了剩余库存 %d", "withdraws more than the %d units left", *v.Stock)
		f.Check(delta.Value <= model.MaxStock-*v.Stock, "delta", "会使库存超过 %d", "would raise the stock above %d", model.MaxStock)
		*v.Stock += delta.Value
		*v.Total += delta.Value
		return f.Err()
	})
}

func (s *Vouchers) change(ctx context.Context, userID, id int64, request repository.Idempotency, edit func(*model.Voucher) error) (v *model.Voucher, err error) {
	actor, err := s.voucherActor(ctx, userID, id, model.RoleOwner)
	if err != nil {
		return nil, err
	}
	defer s.voucherChanged(ctx, actor.ShopID, id) // after an error too: a failed COMMIT may have taken effect
	err = s.db.InShop(ctx, actor.ShopID, func(tx *repository.ShopTx) error {
		return once(tx, request, &v, func() (err error) {
			if v, err = tx.LockVoucher(id); err != nil {
				return err
			}
			if err := edit(v); err != nil {
				return err
			}
			v.UpdateTime = s.Now()
			return tx.UpdateVoucher(v)
		})
	})
	return v, err
}

func (c *core) voucherActor(ctx context.Context, userID, voucherID int64, need model.Role) (model.Actor, error) {
	shopID, err := c.db.VoucherShop(ctx, voucherID)
	if err != nil {
		return model.Actor{}, err
	}
	return c.actor(ctx, userID, shopID, need)
}

func (s *Vouchers) voucherChanged(ctx context.Context, shopID, id int64) {
	s.tellRedis(ctx, func(ctx context.Context) error {
		if err := s.redis.ForgetGate(ctx, id, true); err != nil {
			return err
		}
		return s.redis.Restamp(ctx, shopID)
	})
}
