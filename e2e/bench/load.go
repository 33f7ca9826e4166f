package main

import (
	_ "embed" // the wrk script
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

//go:embed load.lua
var loadScript []byte

const connections = 256

// load is what wrk is to send. load.lua explains the fields.
type load struct {
	url, method, tokens string
	count               int
	end                 string
	paths               []string
	connections         int
}

type result struct {
	answers  int
	seconds  float64
	p50, p99 float64 // ms
}

func (r result) rate() float64 { return float64(r.answers) / r.seconds }

func (b *bench) wrk(l load, seconds int) string {
	if l.connections == 0 {
		l.connections = connections
	}
	return b.output(nil, "wrk", append([]string{
		"-t1", "-c" + strconv.Itoa(l.connections), "-d" + strconv.Itoa(seconds), "--timeout", "20s",
		"-s", filepath.Join(b.dir, "load.lua"), l.url, "--", l.method, l.tokens, strconv.Itoa(l.count), l.end,
	}, l.paths...)...)
}

func (b *bench) measure(l load) (r result) {
	_, line, _ := strings.Cut(b.wrk(l, b.seconds), "RESULT ")
	var failed int
	must(fmt.Sscan(line, &r.answers, &r.seconds, &r.p50, &r.p99, &failed))
	if failed > 0 || r.answers == 0 {
		check(fmt.Errorf("%d of %d requests to %s failed", failed, r.answers, l.paths[0]))
	}
	r.seconds, r.p50, r.p99 = r.seconds/1e6, r.p50/1e3, r.p99/1e3
	return r
}

// expect measures voucherd, and checks by its own counters that every answer had the code.
// wrk would be much slower if it read the bodies.
func (s *site) expect(name, code string, l load) result {
	matching := func() int { return s.sum(`voucherd_requests_total{code="` + code + `"`) }
	others := func() int { return s.sum("voucherd_requests_total{") - matching() }
	s.settle()
	before, matched, spent := others(), matching(), s.usage()
	var profiling errgroup.Group
	if s.profiles != "" {
		profiling.Go(func() (err error) {
			defer catch(&err)
			profile := s.get(s.metrics + "/debug/pprof/profile?seconds=" + strconv.Itoa(s.seconds+1))
			return os.WriteFile(filepath.Join(s.profiles, name+".pprof"), profile, 0o600)
		})
	}
	r := s.measure(l)
	s.remark = s.usage().since(spent, r.answers)
	check(profiling.Wait())
	s.settle()
	if wrong := others() - before; wrong != 0 {
		check(fmt.Errorf("%s: %d answers were not %s", name, wrong, code))
	}
	// A series that is not there sums to 0, and would pass the check above.
	if counted := matching() - matched; counted < r.answers {
		check(fmt.Errorf("%s: wrk got %d answers, but the server counted %d as %s", name, r.answers, counted, code))
	}
	return r
}

// settle waits for the requests that wrk left in flight.
func (s *site) settle() {
	awaitSteady(func() int { return s.sum("voucherd_requests_total{") })
}

// awaitSteady returns once a count has stopped changing.
func awaitSteady(count func() int) {
	for last := -1; ; time.Sleep(100 * time.Millisecond) {
		now := count()
		if now == last {
			return
		}
		last = now
	}
}

// buying has each of the first count buyers try one of the sales.
func (s *site) buying(count int, end string, sales ...int64) load {
	l := load{url: s.url, method: "POST", tokens: s.tokens, count: count, end: end}
	for _, sale := range sales {
		l.paths = append(l.paths, "/voucher-order/seckill/"+strconv.FormatInt(sale, 10))
	}
	return l
}

// tokenCacheLife is how long voucherd keeps a token in Redis.
const tokenCacheLife = 30 * time.Second

// cacheTokens has every buyer make a request, unless their tokens will stay cached through one more case.
func (s *site) cacheTokens() {
	if time.Since(s.cachedAt) < tokenCacheLife-time.Duration(s.seconds+3)*time.Second {
		return
	}
	s.forgetTokens()
	s.cachedAt = time.Now()
	s.wrk(s.buying(s.buyers, "quit", s.sale(0, 0)), 120)
}

func (s *site) forgetTokens() {
	s.cachedAt = time.Time{}
	for cursor := uint64(0); ; {
		keys, next, err := s.redis.Scan(s.ctx, cursor, "login:token:*", 10_000).Result()
		check(err)
		if len(keys) > 0 {
			check(s.redis.Del(s.ctx, keys...).Err())
		}
		if cursor = next; cursor == 0 {
			return
		}
	}
}
