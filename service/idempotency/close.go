package idempotency

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	idempotencyrepo "github.com/voucherd/voucherd/repository/idempotency"
	"github.com/voucherd/voucherd/repository/ratelimit"
)

// closedHash is stored for a key that was closed unused. No request has that hash, so no release lets one use the key.
const closedHash = "closed"

// closesPerHour bounds the rows that closing leaves. A page closes a key only after a request has gone unanswered.
var closesPerHour = ratelimit.Limit{
	Name: "close-attempt", Max: 600, Window: time.Hour,
	Refusal: model.Refuse(model.CodeRateLimited, "查询过于频繁，请稍后再试", "Too many attempts were closed; try again later"),
}

// actions are the stored names of the routes that take a key, with the type of each one's reply.
var actions = map[string]struct {
	global    bool
	atCounter bool // at a branch, the order may be its head's
	newReply  func() any
}{
	"buy":         {newReply: func() any { return new(model.OrderID) }},
	"top-up":      {newReply: func() any { return new(model.TopUp) }},
	"redeem":      {newReply: func() any { return new(model.Ticket) }, atCounter: true},
	"undo":        {newReply: func() any { return new(model.Ticket) }, atCounter: true},
	"publish":     {newReply: func() any { return new(int64) }},
	"restock":     {newReply: func() any { return new(model.Voucher) }},
	"create-shop": {newReply: func() any { return new(int64) }, global: true},
}

// Attempts tells a client what became of a request that got no answer, without sending it again.
type Attempts struct {
	tables  *idempotencyrepo.Tables
	headOf  HeadOf
	limiter *ratelimit.Limiter
	clock   model.Clock
}

// HeadOf returns the ID of a shop's head, or 0.
type HeadOf func(ctx context.Context, shopID int64) (int64, error)

func NewAttempts(tables *idempotencyrepo.Tables, headOf HeadOf, limiter *ratelimit.Limiter, clock model.Clock) *Attempts {
	return &Attempts{tables, headOf, limiter, clock}
}

// Attempt names the route and the shop of a key.
type Attempt struct {
	Action form.Field[string] `json:"action"`
	ShopID form.Field[int64]  `json:"shopId"`
}

// Outcome is final: an attempt that is not done never will be.
type Outcome struct {
	Done   bool `json:"done"`
	Result any  `json:"result,omitzero"` // the data of the request's reply
}

// Close returns the outcome of the user's request with this key. If none has committed, it uses
// the key up, since the request may still be on its way.
func (s *Attempts) Close(ctx context.Context, userID int64, attempt Attempt, key string) (Outcome, error) {
	action, known := actions[attempt.Action.Value]
	record := idempotencyrepo.Record{UserID: userID, Route: attempt.Action.Value, RequestHash: closedHash, CreateTime: s.clock.Now()}
	var f form.Form
	f.Require(Header, key != "")
	f.Text(Header, form.Give(key), &record.RequestKey, maxKeyLength)
	f.Check(known, "action", "必须是 %s 之一", "must be one of %s", strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	if !action.global {
		f.Require("shopId", attempt.ShopID.Value > 0)
		record.ShopID = attempt.ShopID.Value
	}
	if f.Err() != nil {
		return Outcome{}, f.Err()
	}
	if err := s.limiter.Use(ctx, closesPerHour.ForUser(userID)); err != nil {
		return Outcome{}, err
	}
	first, err := s.claim(ctx, record)
	if err == nil && first == nil && action.atCounter {
		first, err = s.claimAtHead(ctx, record)
	}
	if err != nil || first == nil {
		return Outcome{}, err
	}
	outcome := Outcome{Done: true, Result: action.newReply()}
	return outcome, json.Unmarshal([]byte(first.Reply), outcome.Result)
}

// claim returns the request that has committed with the record's key, or nil if none ever will.
func (s *Attempts) claim(ctx context.Context, record idempotencyrepo.Record) (*idempotencyrepo.Record, error) {
	first, err := s.tables.Claim(ctx, record)
	if first == nil || first.RequestHash == closedHash {
		return nil, err
	}
	return first, err
}

func (s *Attempts) claimAtHead(ctx context.Context, record idempotencyrepo.Record) (*idempotencyrepo.Record, error) {
	headID, err := s.headOf(ctx, record.ShopID)
	if err != nil || headID == 0 {
		return nil, err
	}
	record.ShopID, record.RequestKey = headID, storedKey(record.RequestKey, record.ShopID)
	return s.claim(ctx, record)
}
