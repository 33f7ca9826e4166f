package shop

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/idempotency"
)

// publishRequest is what a key for publishing is bound to. Its first three times are Unix milliseconds,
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

	FurtherUnits int64         `json:"furtherUnits"` // the limit less 1, so that the default is zero
	UseFrom      time.Time     `json:"useFrom"`
	ValidDays    int64         `json:"validDays"`
	UseHours     []model.Hours `json:"useHours"`
	ClosedDates  []string      `json:"closedDates"`
	AllBranches  bool          `json:"allBranches"`
	LaterSales   []time.Time   `json:"laterSales"` // when each opens

	Draw       bool  `json:"draw"`
	Waitlist   bool  `json:"waitlist"`
	MaxCancels int64 `json:"maxCancels"`
}

func newPublishRequest(in form.Voucher, vouchers []*model.Voucher) publishRequest {
	v := vouchers[0]
	request := publishRequest{
		Type: v.Type, Title: v.Title, SubTitle: v.SubTitle, Rules: v.Rules, PayValue: v.PayValue, ActualValue: v.ActualValue,
		Status: v.Status, PayWithin: in.PayWithin.Value, Stock: in.Stock.Value,
		UseBy: in.UseBy.Value.UnixMilli(), BeginTime: in.BeginTime.Value.UnixMilli(), EndTime: in.EndTime.Value.UnixMilli(),
		FurtherUnits: max(0, v.LimitPerBuyer-1), UseFrom: in.UseFrom.Value, ValidDays: in.ValidDays.Value,
		UseHours: v.UseHours, ClosedDates: v.ClosedDates, AllBranches: v.AllBranches,
		Draw: v.IsDraw(), Waitlist: v.Waitlist, MaxCancels: in.MaxCancels.Value,
	}
	for _, later := range vouchers[1:] {
		request.LaterSales = append(request.LaterSales, *later.BeginTime)
	}
	return request
}

// Publish stores a new voucher of the given type, or a series of sales, and returns the first ID. The idempotency key may be empty.
func (s *Vouchers) Publish(ctx context.Context, actor model.Actor, voucherType int64, in form.Voucher, key string) (id int64, err error) {
	now := s.clock.Now()
	vouchers, err := s.build(in, actor.ShopID, voucherType, now)
	if err != nil {
		return 0, err
	}
	ids, err := s.vouchers.NewIDs(ctx, actor.ShopID, len(vouchers))
	if err != nil {
		return 0, err
	}
	defer s.dropCopies(ctx, actor.ShopID, ids...)
	request := idempotency.Request{UserID: actor.UserID, Route: "publish", Key: key, Time: now, Body: newPublishRequest(in, vouchers)}
	err = s.vouchers.InShop(ctx, actor.ShopID, func(tx *sqldb.ShopTx) error {
		id = ids[0]
		return idempotency.Once(tx, request, &id, func() error {
			if closed, err := s.vouchers.ShopHasClosed(tx); err != nil || closed {
				return cmp.Or[error](err, model.ErrShopClosed)
			}
			for i, v := range vouchers {
				if v.ID = ids[i]; len(ids) > 1 {
					v.SeriesID = ids[0]
				}
				// Only here, since a retry must get its ID even if the terms could no longer be met.
				if err := s.checkMeetable(actor, in, model.Terms{}, v); err != nil {
					return s.inSeries(err, i, v)
				}
				if err := s.add(tx, actor, v); err != nil {
					return err
				}
			}
			return nil
		})
	})
	// The IDs are in a global table, so they are not rolled back with the shop's transaction.
	if stored := err == nil && id == ids[0]; !stored && !errors.Is(err, sqldb.ErrUnknownOutcome) {
		_ = s.vouchers.DropIDs(ctx, ids) // an ID that stays leads to no voucher, and does no harm
	}
	return id, err
}

func (s *Vouchers) add(tx *sqldb.ShopTx, actor model.Actor, v *model.Voucher) error {
	if err := s.vouchers.Add(tx, v); err != nil {
		return err
	}
	if err := s.logChange(tx, actor, model.ActionAdd, nil, v); err != nil || !v.IsDraw() {
		return err
	}
	return s.draws.Add(tx, model.NewDraw(v))
}

// build makes the vouchers that a request publishes, still without IDs.
func (s *Vouchers) build(in form.Voucher, shopID, voucherType int64, now time.Time) ([]*model.Voucher, error) {
	series, err := in.Series(voucherType, s.zone)
	vouchers := make([]*model.Voucher, len(series))
	for i, one := range series {
		if vouchers[i], err = form.NewVoucher(one, shopID, voucherType, now); err != nil {
			return nil, s.inSeries(err, i, vouchers[i])
		}
	}
	return vouchers, err
}
