package model

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// WholeShop takes the place of a voucher's ID in the ending of a shop.
const WholeShop = 0

// Ending records that a voucher was withdrawn, or a shop closed. It is never changed or taken back.
type Ending struct {
	ShopID, VoucherID int64
	ActorID           int64
	Reason            string
	AtStart           *OpenOrders `gorm:"serializer:json"` // nil for a voucher that went with its shop, and if they could not be counted in time
	CreateTime        time.Time
}

// OpenOrders are the orders that an ending cancels or refunds.
type OpenOrders struct {
	Unpaid Sum `json:"unpaid"`
	Unused Sum `json:"unused"`
}

// EndingState is how far an ending has come.
type EndingState string

// The states are part of the API.
const (
	EndingOpen    EndingState = "open" // it has not been asked for
	EndingWorking EndingState = "working"
	EndingDone    EndingState = "done"
)

// Remains is what a voucher or a shop still has that an ending touches.
type Remains struct {
	OpenOrders
	Refunding Sum    `json:"refunding"`
	Waiting   int64  `json:"waiting"`           // buyers in lines
	Vouchers  *int64 `json:"vouchers,omitzero"` // a shop's that are not withdrawn
	Balances  *Sum   `json:"balances,omitzero"` // a shop's prepaid money
}

// EndingView is what an ending would touch, or how far it is.
type EndingView struct {
	State EndingState `json:"state"`
	Remains
	AtStart   *OpenOrders `json:"atStart,omitzero"`
	StartTime *time.Time  `json:"startTime,omitzero"`
	Reason    string      `json:"reason,omitzero"`
}

// View shows the remains under their ending, which is nil if there is none.
func (r Remains) View(e *Ending) EndingView {
	if e == nil {
		return EndingView{State: EndingOpen, Remains: r}
	}
	view := EndingView{State: EndingWorking, Remains: r, AtStart: e.AtStart, StartTime: &e.CreateTime, Reason: e.Reason}
	if r.Unpaid.Count+r.Unused.Count == 0 && (r.Vouchers == nil || *r.Vouchers == 0) {
		view.State = EndingDone
	}
	return view
}

// The kinds of work that carry an ending out.
const (
	WorkWithdraw WorkKind = "withdraw_voucher" // walks through a voucher's orders
	WorkClose    WorkKind = "close_shop"       // walks through a shop's vouchers
)

// Stretch is one part of an ending's walk. Its row in the outbox says where it starts, so nothing is read twice after a crash.
type Stretch struct {
	ShopID, VoucherID int64
	Past              int64 // the last order or voucher of the stretch before, or 0
}

// Key names the stretch's row in the outbox.
func (s Stretch) Key() WorkKey {
	key := s.RecheckKey()
	key.Subject += fmt.Sprintf(":%d", s.Past)
	return key
}

// RecheckKey names the row that starts the whole walk once more.
func (s Stretch) RecheckKey() WorkKey {
	key := WorkKey{s.ShopID, WorkWithdraw, strconv.FormatInt(s.VoucherID, 10)}
	if s.VoucherID == WholeShop {
		key.Kind = WorkClose
	}
	return key
}

// StretchOf reads either key.
func StretchOf(key WorkKey) (s Stretch, err error) {
	voucher, past, hasPast := strings.Cut(key.Subject, ":")
	s.ShopID = key.ShopID
	if s.VoucherID, err = strconv.ParseInt(voucher, 10, 64); err == nil && hasPast {
		s.Past, err = strconv.ParseInt(past, 10, 64)
	}
	return s, err
}

// Refusals about a withdrawn voucher.
var (
	ErrWithdrawn     = Refuse(CodeNotOnSale, "优惠券已被商家下架", "The shop has withdrawn this voucher")
	ErrEditWithdrawn = Refuse(CodeWrongState, "优惠券已下架，不能再修改", "The voucher has been withdrawn, and can no longer be changed")
)
