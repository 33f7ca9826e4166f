package sale

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed" // the gate's script
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/notice"
)

const (
	// stockLife is how long a wrong count can last, and so how long a unit can be stranded.
	stockLife = 3 * time.Second
	// buyersLife frees the memory of a sale that nobody asks for any more.
	buyersLife = 10 * time.Minute
)

// ErrDown means that Redis could not judge a crowd.
var ErrDown = cache.ErrDown

// Gate keeps a count of units and a mark for each buyer whom it let through, so that most of a crowd never reaches SQL.
type Gate struct{ redis *cache.Redis }

func NewGate(r *cache.Redis) *Gate { return &Gate{r} }

// gateKeys are a sale's terms and count, and the marks of its buyers. The braces put both in one Cluster slot.
func gateKeys(voucherID int64) []string {
	tag := "{" + strconv.FormatInt(voucherID, 10) + "}"
	return []string{"seckill:stock:" + tag, "seckill:order:" + tag}
}

//go:embed gate.lua
var gateSource string

var gateScript = redis.NewScript(gateSource)

// Verdict is the gate's answer to one buyer.
type Verdict byte

// The letters are gate.lua's. Its third, r, refers a buyer who took no unit to SQL, since they may have an order.
const (
	Admitted Verdict = 'a' // took one of the gate's units
	Refused  Verdict = 'x'
)

// GateReply is the gate's answer to a batch.
type GateReply struct {
	Lease    string // a random name of the stock key, which changes each time the key is dropped
	Loaded   bool   // if not, nothing else is set: load the sale under Lease and ask again
	ShopID   int64
	Verdicts string
	Refusal  *model.Error // why the refused were refused
	// Unsure means that winners may have no marks just now, so a refusal must be checked in SQL.
	Unsure bool
	// Behind means that Redis may lack the marks of orders after Cursor, so a buyer
	// who would be refused was referred to SQL instead. Call RestoreMarks.
	Behind bool
	Cursor model.OrderID

	era string
}

// eraOf ends the names of the cursor's fields. An outage's orders have no marks, and their IDs may lie
// behind the cursor. So none is used during an outage, and after it a new one starts from the first order.
func eraOf(outage notice.Outage) string {
	switch {
	case outage.Ongoing:
		return "outage"
	case outage.Number == 0:
		return ""
	}
	return strconv.FormatInt(outage.Number, 10)
}

var gateRefusals = map[string]*model.Error{
	"paused": model.ErrNotOnSale, "withdrawn": model.ErrWithdrawn, "early": model.ErrNotStarted, "late": model.ErrEnded, "empty": model.ErrSoldOut,
}

// Crowd is the buyers of one sale.
type Crowd struct {
	VoucherID int64
	Bids      []model.Bid
}

// Admit judges each crowd's buyers in order, and all crowds in one round trip. Each crowd has its own reply or error.
func (r *Gate) Admit(ctx context.Context, crowds []Crowd, now time.Time, outage notice.Outage) ([]GateReply, []error) {
	lease, era := rand.Text(), eraOf(outage)
	calls := seq.Map(crowds, func(c Crowd) cache.Call {
		args := make([]any, 0, 6+len(c.Bids))
		args = append(args, lease, now.UnixMilli(), stockLife.Milliseconds(), buyersLife.Milliseconds(), unitConditions(c.Bids), era)
		for _, bid := range c.Bids {
			args = append(args, bid.UserID)
		}
		return cache.Call{Keys: gateKeys(c.VoucherID), Args: args}
	})
	replies, errs := make([]GateReply, len(crowds)), make([]error, len(crowds))
	for i, answer := range r.redis.RunAll(ctx, gateScript, calls) {
		replies[i], errs[i] = parseGateReply(answer, len(crowds[i].Bids))
		replies[i].Unsure, replies[i].era = outage.Ongoing, era
	}
	return replies, errs
}

func parseGateReply(answer *redis.Cmd, buyers int) (GateReply, error) {
	fields, err := answer.StringSlice()
	switch {
	case err != nil:
		return GateReply{}, err
	case len(fields) == 1:
		return GateReply{Lease: fields[0]}, nil
	case len(fields) != 5 || len(fields[2]) != buyers:
		return GateReply{}, fmt.Errorf("the gate gave a malformed reply: %q", fields)
	}
	reply := GateReply{Lease: fields[0], Loaded: true, Verdicts: fields[2], Refusal: gateRefusals[fields[3]], Behind: fields[4] != ""}
	if reply.Behind {
		if err := reply.Cursor.UnmarshalText([]byte(fields[4])); err != nil {
			return GateReply{}, err
		}
	}
	reply.ShopID, err = strconv.ParseInt(fields[1], 10, 64)
	return reply, err
}

// unitConditions spells at what price each buyer would take a unit, as "index=fen,"; most would at any. The gate does not know
// the limit, so a bid for a further unit has an empty price, and never takes one. One argument costs a batch less than one for each buyer.
func unitConditions(bids []model.Bid) (text []byte) {
	for i, bid := range bids {
		if bid.Unit > 1 {
			text = fmt.Appendf(text, "%d=,", i+1)
		} else if bid.PayValue != nil {
			text = fmt.Appendf(text, "%d=%d,", i+1, *bid.PayValue)
		}
	}
	return text
}

// A change through the API deletes the lease, so a load that read SQL before the change is dropped.
var loadGateScript = redis.NewScript(`
local lease, stock = unpack(redis.call('HMGET', KEYS[1], 'lease', 'stock'))
if lease ~= ARGV[1] or stock then return 0 end
redis.call('HSET', KEYS[1], 'stock', ARGV[2], 'shop', ARGV[3], 'status', ARGV[4], 'opens', ARGV[5], 'closes', ARGV[6], 'price', ARGV[7])
return 1`)

// Leased is a sale that was read from SQL after the gate gave the lease.
type Leased struct {
	*model.Voucher
	Lease string
}

// Load gives the gate each sale's terms and stock, if its lease still stands.
func (r *Gate) Load(ctx context.Context, sales []Leased) error {
	return r.runAll(ctx, loadGateScript, seq.Map(sales, func(v Leased) cache.Call {
		return cache.Call{Keys: gateKeys(v.ID), Args: []any{v.Lease, v.ForRace(), v.ShopID, v.Status, v.BeginTime.UnixMilli(), v.Closes().UnixMilli(), v.PayValue}}
	}))
}

func (r *Gate) runAll(ctx context.Context, script *redis.Script, calls []cache.Call) error {
	return cmp.Or(seq.Map(r.redis.RunAll(ctx, script, calls), (*redis.Cmd).Err)...)
}

// The script does nothing if the cursor has moved, or was lost, since the holders were read.
var markScript = redis.NewScript(`
if (redis.call('HGET', KEYS[2], 'cursor' .. ARGV[5]) or '0') ~= ARGV[1] then return 0 end
for i = 6, #ARGV do redis.call('HSET', KEYS[2], ARGV[i], '1') end
redis.call('HSET', KEYS[2], 'cursor' .. ARGV[5], ARGV[2], 'checked' .. ARGV[5], ARGV[3])
return redis.call('PEXPIRE', KEYS[2], ARGV[4])`)

// HolderPage is a page of a sale's live orders, as read from SQL.
type HolderPage struct {
	Items  []model.Holder
	Cursor model.OrderID // where the next page starts
	IsLast bool
}

// RestoreMarks marks the holders that read returns, as best it can. After the last
// page the gate trusts its marks again, until the reply's lease ends.
func (r *Gate) RestoreMarks(ctx context.Context, voucherID int64, reply GateReply, read func(context.Context) (HolderPage, error)) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		holders, err := read(ctx)
		if err != nil {
			return err
		}
		checkedUnder := ""
		if holders.IsLast {
			checkedUnder = reply.Lease
		}
		args := []any{reply.Cursor.String(), holders.Cursor.String(), checkedUnder, buyersLife.Milliseconds(), reply.era}
		for _, h := range holders.Items {
			args = append(args, h.UserID)
		}
		return markScript.Run(ctx, r.redis.Client(), gateKeys(voucherID), args...).Err()
	})
}
