//go:build linux

package faults_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

func TestThreeThousandBuyersAskTwiceForAThousandUnits(t *testing.T) {
	const units, buyersAtOnce = 1000, 64
	r := newRig(t, "mysql")
	s := r.newSale(units, nil)
	inside := make(chan struct{}, buyersAtOnce)
	var all sync.WaitGroup
	for _, b := range r.buyers {
		inside <- struct{}{}
		all.Go(func() {
			var both sync.WaitGroup
			for _, in := range r.instances {
				both.Go(func() { s.try(in, s.purchase(b)) })
			}
			both.Wait()
			<-inside
		})
	}
	all.Wait()

	var acknowledged []int64
	for _, try := range s.history().Tries {
		if bought(try) {
			acknowledged = append(acknowledged, try.Order)
		}
	}
	assert.Equal(t, 2*population, r.count(gave(history.OK, "already_ordered", "sold_out")))
	require.Equal(t, units, len(acknowledged))
	assert.ElementsMatch(t, acknowledged, harness.Column[int64](t, r.SQL, "SELECT id FROM tb_voucher_order"))
	assert.Zero(t, s.stock())
	assert.EqualValues(t, units, r.issued())
	r.sellOut(time.Now(), r.instances[:]...)
	r.judge()
}

func TestOverloadOnAStalledMySQLIsShedInBoundedMemory(t *testing.T) {
	const connections, memoryLimit = 10 * 256, 512 << 20
	c := &crowd{rig: newRig(t, "mysql"), closeDoors: func() {}}
	c.steady = c.newSale(200, nil)
	s, in := c.steady, c.instances[0]
	conns := make([]keptConn, connections)
	var opening errgroup.Group
	opening.SetLimit(32)
	for i := range conns {
		opening.Go(func() (err error) {
			if conns[i], err = openKept(t, in.process.Load()); err != nil {
				return err
			}
			// Every other buyer becomes known to Redis, and so gets as far as the gate.
			_, err = conns[i].post("/voucher-order/0/pay", []string{c.buyers[i].token, ""}[i%2])
			return err
		})
	}
	require.NoError(t, opening.Wait())
	s.win(t.Context(), in)

	thaw := c.freeze(t, "mysql")
	var flood sync.WaitGroup
	until := time.Now().Add(outage)
	for i, conn := range conns {
		flood.Go(func() {
			time.Sleep(time.Second * time.Duration(i) / connections)
			for q := s.purchase(c.buyers[i]); time.Now().Before(until); time.Sleep(time.Second) { // as Retry-After asks
				start := time.Now()
				reply, err := conn.post(q.path, q.buyer.token)
				s.note(in, q, start, reply, err)
			}
		})
	}
	flood.Wait()
	thaw()
	c.recover(in)
	c.judge()

	peak := peakMemory(t, in.process.Load())
	t.Logf("peak memory: %d MiB", peak>>20)
	assert.Less(t, peak, memoryLimit)
	assert.GreaterOrEqual(t, c.count(gave("busy")), connections/2)
}

// keptConn is a connection that stays one buyer's own, at a fraction of an http.Client's cost.
type keptConn struct {
	net.Conn
	replies *bufio.Reader
}

func openKept(t *testing.T, p *harness.Process) (keptConn, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(p.URL, "http://"))
	if err != nil {
		return keptConn{}, err
	}
	t.Cleanup(func() { _ = conn.Close() })
	return keptConn{conn, bufio.NewReader(conn)}, nil
}

func (c keptConn) post(path, token string) (harness.Envelope, error) {
	_ = c.SetDeadline(time.Now().Add(history.Patience))
	if _, err := fmt.Fprintf(c, "POST %s HTTP/1.1\r\nHost: test\r\nAuthorization: %s\r\n\r\n", path, token); err != nil {
		return harness.Envelope{}, err
	}
	response, err := http.ReadResponse(c.replies, &http.Request{Method: http.MethodPost, URL: &url.URL{Path: path}})
	if err != nil {
		return harness.Envelope{}, err
	}
	defer func() { _ = response.Body.Close() }()
	return readReply(response)
}

func peakMemory(t *testing.T, p *harness.Process) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Cmd.Process.Pid))
	require.NoError(t, err)
	kib, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))
	require.NoError(t, err)
	return kib << 10
}

func TestStalledSaleStopsNoOther(t *testing.T) {
	const pile = 100 // of each kind: twice the connections that an instance has to MySQL
	r := newRig(t, "mysql")
	in := r.instances[0]
	stalled, other := r.newSale(2*pile, nil), r.newSale(pile, nil)
	edit := request{method: http.MethodPatch, path: fmt.Sprintf("/voucher/%d", stalled.voucher), token: r.admin, body: harness.M{"title": "Edited"}}
	var holders []visit
	var orders []int64
	for range pile {
		v := stalled.newVisit()
		holders, orders = append(holders, v), append(orders, v.buy())
	}

	release := stalled.lock()
	piling, stop := context.WithCancel(t.Context())
	var waiting sync.WaitGroup
	t.Cleanup(waiting.Wait)
	for i, v := range holders {
		time.Sleep(10 * time.Millisecond) // a pile in step would load the CPU in bursts
		cancel := v.moveRequest(history.Cancel, orders[i])
		waiting.Go(func() { stalled.insist(piling, []*instance{in}, cancel) })
		waiting.Go(func() { stalled.win(piling, in) })
		waiting.Go(func() {
			for pause(piling, retryPause) {
				_, err := r.send(in, edit)
				assert.NoError(t, err)
			}
		})
	}
	r.await("the pile to time out", func() bool { return stalled.history().Count(gave("busy")) >= pile })

	// The other shop sells, and takes orders back, with no retry at all.
	for until := time.Now().Add(2 * time.Second); time.Now().Before(until); time.Sleep(50 * time.Millisecond) {
		v := other.newVisit()
		won := other.try(in, other.purchase(v.buyer))
		require.Equal(t, history.OK, won.Code)
		require.Equal(t, history.OK, other.try(in, v.moveRequest(history.Cancel, won.Order)).Code)
	}
	assert.Less(t, r.Int(t, "SELECT COUNT(*) FROM information_schema.processlist WHERE info RLIKE '^UPDATE|FOR UPDATE$'"), int64(pile),
		"waits that were given up must not use up MySQL's max_connections")
	stop()
	release()
	back := time.Now()
	waiting.Wait()
	r.sellOut(back, in)
	r.judge()
}
