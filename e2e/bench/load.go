package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	connections = 256
	// endless is the number of visitors to a load that only its time ends.
	endless = math.MaxInt
	// answerWithin is how long after a load's end its last visits may take. It outlasts the server's slowest deadline.
	answerWithin = 30 * time.Second
)

// outcome is how a visit ended. proof names the row that a right answer promises, if it promises one.
type outcome struct{ code, proof string }

// load is a stream of visitors. It ends when its time is up or all have come, and waits for those under way.
type load struct {
	visitors int
	visit    func(c *conn, visitor int) outcome
	want     string // the right code; ok by default
	// proofs is a query for the rows that the outcomes' proofs must be among.
	proofs      string
	connections int           // 256 by default
	lasts       time.Duration // -seconds by default
	// perSecond makes visitors come on time, however slow the server. Without it, each follows the last on its connection.
	perSecond int
}

func (l load) over(connections int) load {
	l.connections = connections
	return l
}

func (l load) lasting(d time.Duration) load {
	l.lasts = d
	return l
}

// paced has enough connections for every visitor to wait out the server's deadline.
func (l load) paced(perSecond int) load {
	l.perSecond, l.connections = perSecond, 2*perSecond
	return l
}

// asking is an endless load whose visitors each send one request.
func asking(requestOf func(visitor int) request) load {
	return load{visitors: endless, visit: func(c *conn, i int) outcome { return outcome{code: c.call(requestOf(i)).code} }}
}

type result struct {
	right   int
	wrong   map[string]int // by code
	proofs  []string
	waits   []time.Duration // of all visits, sorted
	seconds float64
}

func (r result) visits() int { return len(r.waits) }

// rate counts only right answers.
func (r result) rate() float64 { return float64(r.right) / r.seconds }

func (r result) wrongPercent() float64 { return percent(r.visits()-r.right, r.visits()) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// waitMillis is the wait that the given share of the visits stayed within.
func (r result) waitMillis(share float64) float64 {
	return r.waits[int(share*float64(len(r.waits)-1))].Seconds() * 1000
}

func (r result) String() string {
	text := fmt.Sprintf("%s/s, median %s ms, p99 %s ms", number(r.rate()), number(r.waitMillis(0.5)), number(r.waitMillis(0.99)))
	var wrong []string
	for _, code := range slices.Sorted(maps.Keys(r.wrong)) {
		wrong = append(wrong, fmt.Sprintf("%d %s", r.wrong[code], code))
	}
	if wrong != nil {
		text += fmt.Sprintf("; of %d, %s", r.visits(), strings.Join(wrong, ", "))
	}
	return text
}

// drive sends the loads to addr side by side. All their connections are open before any starts.
func (b *bench) drive(addr string, loads ...load) []result {
	streams := make([]*stream, len(loads))
	for i, l := range loads {
		l.want, l.connections, l.lasts = cmp.Or(l.want, codeOK), cmp.Or(l.connections, connections), cmp.Or(l.lasts, b.caseTime())
		streams[i] = &stream{load: l, result: result{wrong: map[string]int{}}}
		defer streams[i].close()
		check(streams[i].connect(addr))
	}
	var running sync.WaitGroup
	for _, s := range streams {
		running.Go(func() { s.run(b.ctx) })
	}
	running.Wait()
	check(b.ctx.Err())
	results := make([]result, len(streams))
	for i, s := range streams {
		results[i] = s.result
	}
	return results
}

// stream is a load under way.
type stream struct {
	load   load
	conns  []*conn
	start  time.Time
	come   atomic.Int64 // visitors so far
	mu     sync.Mutex
	result result
}

func (s *stream) connect(addr string) error {
	deadline := time.Now().Add(s.load.lasts + answerWithin)
	for range s.load.connections {
		c := &conn{addr: addr, deadline: deadline}
		if err := c.open(); err != nil {
			return err
		}
		s.conns = append(s.conns, c)
	}
	return nil
}

func (s *stream) close() {
	for _, c := range s.conns {
		c.close()
	}
}

func (s *stream) run(ctx context.Context) {
	var running sync.WaitGroup
	s.start = time.Now()
	for _, c := range s.conns {
		running.Go(func() {
			for ctx.Err() == nil {
				visitor, due, more := s.awaitVisitor()
				if !more {
					return
				}
				end := s.load.visit(c, visitor)
				s.count(end, time.Since(due))
			}
		})
	}
	running.Wait()
	s.result.seconds = time.Since(s.start).Seconds()
	slices.Sort(s.result.waits)
}

// awaitVisitor also says when the visitor was due, so that a wait for a connection counts as waiting.
func (s *stream) awaitVisitor() (visitor int, due time.Time, more bool) {
	visitor, due = int(s.come.Add(1)-1), time.Now()
	if s.load.perSecond > 0 {
		due = s.start.Add(time.Duration(visitor) * time.Second / time.Duration(s.load.perSecond))
	}
	more = visitor < s.load.visitors && due.Sub(s.start) < s.load.lasts
	if more && s.load.perSecond > 0 {
		time.Sleep(time.Until(due))
	}
	return visitor, due, more
}

func (s *stream) count(end outcome, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &s.result
	r.waits = append(r.waits, wait)
	if end.code != s.load.want {
		r.wrong[end.code]++
		return
	}
	r.right++
	if s.load.proofs != "" {
		r.proofs = append(r.proofs, end.proof)
	}
}
