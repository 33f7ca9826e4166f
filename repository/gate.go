package repository

import (
	"context"
	"crypto/rand"
	_ "embed" // the gate's scripts
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
)

const (
	// stockLife is how long a wrong count can last, and so how long a unit can be stranded.
	stockLife = 3 * time.Second
	// buyersLife frees the memory of a sale that nobody asks for any more.
	buyersLife = 10 * time.Minute
)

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
	Lease    string // names this load of the stock key
	Loaded   bool   // if not, nothing else is set: load the sale under Lease and ask again
	ShopID   int64
	Verdicts string
	Refusal  *model.Error // why the refused were refused
	// Behind means that someone was referred only because the marks have not
	// been checked against SQL under this lease. They are whole up to Cursor.
	Behind bool
	Cursor model.OrderID
}

var gateRefusals = map[string]*model.Error{
	"paused": model.ErrNotOnSale, "early": model.ErrNotStarted, "late": model.ErrEnded, "empty": model.ErrSoldOut,
}

// Gate judges buyers in order.
func (r *Redis) Gate(ctx context.Context, voucherID int64, buyers []int64, now time.Time) (GateReply, error) {
	args := make([]any, 0, 4+len(buyers))
	args = append(args, rand.Text(), now.UnixMilli(), stockLife.Milliseconds(), buyersLife.Milliseconds())
	for _, buyer := range buyers {
		args = append(args, buyer)
	}
	fields, err := gateScript.Run(ctx, r.client, gateKeys(voucherID), args...).StringSlice()
	switch {
	case err != nil:
		return GateReply{}, err
	case len(fields) == 1:
		return GateReply{Lease: fields[0]}, nil
	case len(fields) != 5 || len(fields[2]) != len(buyers):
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

// A change through the API deletes the lease, so a load that read SQL before the change is dropped.
var loadGateScript = redis.NewScript(`
local lease, stock = unpack(redis.call('HMGET', KEYS[1], 'lease', 'stock'))
if lease ~= ARGV[1] or stock then return 0 end
redis.call('HSET', KEYS[1], 'stock', ARGV[2], 'shop', ARGV[3], 'status', ARGV[4], 'opens', ARGV[5], 'closes', ARGV[6])
return 1`)

// LoadGate gives the gate a sale's terms and stock, if the lease still stands.
func (r *Redis) LoadGate(ctx context.Context, lease string, v *model.Voucher) error {
	return loadGateScript.Run(ctx, r.client, gateKeys(v.ID), lease,
		*v.Stock, v.ShopID, v.Status, v.BeginTime.UnixMilli(), v.Closes().UnixMilli()).Err()
}

// The cursor must not have moved, nor been lost, since the holders were read.
var markScript = redis.NewScript(`
if (redis.call('HGET', KEYS[2], 'cursor') or '0') ~= ARGV[1] then return 0 end
for i = 5, #ARGV do redis.call('HSET', KEYS[2], ARGV[i], '1') end
redis.call('HSET', KEYS[2], 'cursor', ARGV[2], 'checked', ARGV[3])
return redis.call('PEXPIRE', KEYS[2], ARGV[4])`)

// MarkHolders marks buyers who have orders and moves the cursor. A lease says that no more are left.
func (r *Redis) MarkHolders(ctx context.Context, voucherID int64, holders []Holder, from, to model.OrderID, lease string) error {
	args := []any{from.String(), to.String(), lease, buyersLife.Milliseconds()}
	for _, h := range holders {
		args = append(args, h.UserID)
	}
	return markScript.Run(ctx, r.client, gateKeys(voucherID), args...).Err()
}

var forgetScript = redis.NewScript(`
if ARGV[1] == '1' then redis.call('DEL', KEYS[1]) end
for i = 2, #ARGV do redis.call('HDEL', KEYS[2], ARGV[i]) end
return 1`)

// ForgetGate drops the marks of buyers and, if stock is set, the sale's terms and count.
func (r *Redis) ForgetGate(ctx context.Context, voucherID int64, stock bool, buyers ...int64) error {
	args := []any{stock}
	for _, buyer := range buyers {
		args = append(args, buyer)
	}
	return forgetScript.Run(ctx, r.client, gateKeys(voucherID), args...).Err()
}
