//go:build linux

package faults_test

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// retryPause is how long a buyer waits before asking again.
const retryPause = 200 * time.Millisecond

// sale is a shop's only flash sale, with its ordinary voucher and the record of every request to that shop.
type sale struct {
	rig                     *rig
	shop, voucher, ordinary int64
	price                   int64 // differs from shop to shop, unless it is 0
	limit                   int
	arrived                 atomic.Int64

	mu     sync.Mutex
	record history.History
}

type request struct {
	action       history.Action
	buyer        buyer
	order        int64
	unit         int
	key          string // as the history has it
	method, path string // the method is POST unless set
	token        string
	header       http.Header
	body         harness.M
}

type answer struct {
	history.Try
	data any
}

// final reports whether a client would stop asking.
func (a answer) final() bool { return a.Outcome() != history.Unknown && a.Code != "busy" }

// newSale takes the price and the limit from terms, if they are there as ints.
func (r *rig) newSale(units int64, terms harness.M) *sale {
	price := harness.Price + int64(len(r.sales))
	if named, ok := terms["payValue"].(int); ok {
		price = int64(named)
	}
	limit, _ := terms["limitPerBuyer"].(int)
	limit = max(1, limit)
	s := &sale{rig: r, price: price, limit: limit, record: history.History{Units: units, Limit: limit, Price: price}}
	s.shop = r.create("/shop", harness.M{"name": "Test shop", "typeId": 1, "address": "1 Test Road"})
	body := harness.M{"shopId": s.shop, "title": "100 yuan voucher", "payValue": price, "actualValue": 10000}
	s.ordinary = r.create("/voucher", body)
	maps.Copy(body, harness.M{"stock": units, "beginTime": time.Now().Add(-time.Hour), "endTime": time.Now().Add(time.Hour)})
	maps.Copy(body, terms)
	s.voucher = r.create("/voucher/seckill", body)
	r.sales = append(r.sales, s)
	return s
}

func (r *rig) create(path string, body harness.M) int64 {
	reply, err := r.send(r.instances[0], request{path: path, token: r.admin, body: body})
	require.NoError(r.t, err)
	require.True(r.t, reply.Success, "%+v", reply)
	return int64(reply.Data.(float64))
}

func (r *rig) send(in *instance, q request) (reply harness.Envelope, err error) {
	var body []byte
	if q.body != nil {
		if body, err = json.Marshal(q.body); err != nil {
			return reply, err
		}
	}
	sent, err := http.NewRequest(cmp.Or(q.method, http.MethodPost), in.process.Load().URL+q.path, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	maps.Copy(sent.Header, q.header)
	if q.action == history.Notify {
		sent.Header = harness.Sign(body, time.Now())
	}
	sent.Header.Set("Authorization", cmp.Or(q.token, q.buyer.token))
	response, err := r.client.Do(sent)
	if err != nil {
		return reply, err
	}
	defer func() { _ = response.Body.Close() }()
	return readReply(response)
}

// readReply gives a reply that breaks the contract a code that no history may hold.
func readReply(response *http.Response) (reply harness.Envelope, err error) {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return reply, err
	}
	if json.Unmarshal(body, &reply) != nil {
		reply.Code = fmt.Sprintf("not JSON: %.80s", body)
	}
	asked := response.Request
	if err := harness.CheckReply(asked.Method, asked.URL.Path, response.StatusCode, response.Header, body); err != nil {
		reply = harness.Envelope{Code: "against openapi.yaml: " + err.Error()}
	}
	if reply.Code == "busy" && (response.StatusCode != http.StatusServiceUnavailable || response.Header.Get("Retry-After") == "") {
		reply.Code = "busy, but not a 503 with Retry-After"
	}
	return reply, nil
}

// newBuyer returns someone who has not been to this sale, as long as there is such a one.
func (s *sale) newBuyer() buyer { return s.rig.buyers[(s.arrived.Add(1)-1)%population] }

func (s *sale) purchase(b buyer) request {
	return request{action: history.Buy, buyer: b, path: fmt.Sprintf("/voucher-order/seckill/%d", s.voucher)}
}

func (s *sale) purchaseOfUnit(b buyer, unit int) request {
	q := s.purchase(b)
	q.unit, q.path = unit, fmt.Sprint(q.path, "?unit=", unit)
	return q
}

// try sends one request and records it.
func (s *sale) try(in *instance, q request) answer {
	start := time.Now()
	reply, err := s.rig.send(in, q)
	return s.note(in, q, start, reply, err)
}

func (s *sale) note(in *instance, q request, start time.Time, reply harness.Envelope, err error) answer {
	try := history.Try{Action: q.action, Buyer: q.buyer.id, Order: q.order, Unit: q.unit, Key: q.key,
		Instance: in.index, Start: start, End: time.Now(), Code: reply.Code}
	switch {
	case err != nil:
		try.Code, try.Detail = history.NoAnswer, err.Error()
	case reply.Success:
		try.Code = history.OK
	}
	if shown, ok := reply.Data.(harness.M); ok && shown["state"] != nil {
		try.Place, try.Order = placeOf(shown), orderID(shown["orderId"])
	} else if ok {
		try.Shown = orderID(shown["id"])
	} else if q.action == history.Buy || q.action == history.BuyOrdinary {
		try.Order = orderID(reply.Data)
	}
	s.update(func(h *history.History) { h.Tries = append(h.Tries, try) })
	return answer{try, reply.Data}
}

// orderID is 0, which no row has, for anything but an ID.
func orderID(value any) int64 {
	text, _ := value.(string)
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

// insist asks as the web client does, until the answer is final or ctx ends. It takes the instances in turn, as a load balancer would.
func (s *sale) insist(ctx context.Context, on []*instance, q request) answer {
	for turn := int(q.buyer.id); ; turn++ {
		a := s.try(on[turn%len(on)], q)
		if a.final() || !pause(ctx, retryPause) {
			return a
		}
	}
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

func (s *sale) update(change func(*history.History)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.record)
}

func (s *sale) history() (h history.History) {
	s.update(func(record *history.History) { h = *record }) // tries are only appended, so they can be shared
	s.rig.mu.Lock()
	defer s.rig.mu.Unlock()
	h.Outages = slices.Clone(s.rig.outages)
	return h
}

func (s *sale) stock() int64 {
	return s.rig.Int(s.rig.t, "SELECT stock FROM tb_seckill_voucher WHERE voucher_id = ?", s.voucher)
}

// lock holds the sale's stock row, as a stuck transaction would.
func (s *sale) lock() (release func()) { return s.lockRows("tb_seckill_voucher") }

func (s *sale) lockRows(table string) (release func()) {
	return s.rig.hold("SELECT * FROM "+table+" WHERE shop_id = ? FOR UPDATE", s.shop)
}

// hold runs a statement in a transaction that stays open. READ COMMITTED keeps its locks off the neighbouring rows.
func (r *rig) hold(statement string, args ...any) (release func()) {
	tx, err := r.SQL.BeginTx(r.t.Context(), &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	require.NoError(r.t, err)
	_, err = tx.Exec(statement, args...)
	require.NoError(r.t, err)
	return func() { require.NoError(r.t, tx.Rollback()) }
}

// rushers is the most buyers who at once take what is left of a sale.
const rushers = 24

// sellOut has new buyers take the rest of every sale, and notes how long after back that was done.
func (r *rig) sellOut(back time.Time, on ...*instance) {
	ctx, cancel := context.WithDeadline(r.t.Context(), back.Add(history.Recovery+history.Patience))
	var rush sync.WaitGroup
	defer rush.Wait()
	defer cancel()
	left := map[*sale]context.CancelFunc{}
	for _, s := range r.sales {
		s.update(func(h *history.History) { h.Back = back })
		selling, done := context.WithCancel(ctx)
		left[s] = done
		for range min(rushers, 1+s.stock()) {
			rush.Go(func() {
				for selling.Err() == nil {
					s.win(selling, on...)
				}
			})
		}
	}
	for len(left) > 0 && pause(ctx, 20*time.Millisecond) {
		for s, done := range left {
			if s.stock() == 0 {
				s.update(func(h *history.History) { h.SoldOut = time.Now() })
				done()
				delete(left, s)
			}
		}
	}
}

// win has a new buyer ask until they have an order, however often they hear that it is sold out.
func (s *sale) win(ctx context.Context, on ...*instance) answer {
	q := s.purchase(s.newBuyer())
	for {
		if a := s.insist(ctx, on, q); a.Order != 0 || !pause(ctx, retryPause) {
			return a
		}
	}
}
