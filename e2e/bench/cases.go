package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/voucherd/voucherd/pkg/idworker"
)

type benchCase struct {
	name string
	run  func(b *bench, name string)
}

// groups hold cases that are compared, so they run next to each other.
var groups = [][]benchCase{
	{{"baseline", baselineOrders}, {"hot", hotOrders}, {"large", largeOrders}},
	{{"lone-baseline", loneBaseline}, {"lone", loneBuyer}},
	{{"many", manySales}},
	{{"sold-out", soldOut(siteEmpty)}, {"empty", emptyHandler}, {"shop", readShop}, {"list", readList}, {"missing", readMissing}, {"retry", retries}},
	{{"uncached", uncachedOrders}, {"embedded", embeddedOrders}},
	{{"incr", incrIDs}, {"ids", workerIDs}},
	{{"nearby", searchNearby}, {"name", searchName}},
}

// twins are cases as they run on the binary that -against names. An entry here pairs a case, and adds its rows to the table.
var twins = map[string]func(*bench, string){
	"hot":      orders((*bench).cachedSite, siteAgainst, 1),
	"sold-out": soldOut(siteAgainst),
}

// twinPrefix starts the names of a twin's figures.
const twinPrefix = "against-"

// round runs every case once. Every other round runs each group backwards, so that neither side always goes first.
func (b *bench) round(backwards bool) {
	for _, group := range groups {
		if group = slices.Clone(group); backwards {
			slices.Reverse(group)
		}
		for _, c := range group {
			if b.only.MatchString(c.name) {
				b.runPair(c, backwards)
			}
		}
	}
	for _, name := range []string{siteEmpty, siteAgainst} {
		if s := b.sites[name]; s != nil {
			s.voucherd("audit")
			for _, table := range []string{"tb_voucher_order", "tb_seckill_voucher", "tb_voucher"} {
				s.exec("TRUNCATE TABLE %s", table)
			}
		}
	}
}

// runPair runs a case and, with -against, its twin if it has one.
func (b *bench) runPair(c benchCase, backwards bool) {
	pair := []benchCase{c}
	if twin := twins[c.name]; twin != nil && b.against != "" {
		pair = append(pair, benchCase{twinPrefix + c.name, twin})
	}
	if backwards {
		slices.Reverse(pair)
	}
	for _, c := range pair {
		b.remark = ""
		c.run(b, c.name)
		log.Printf("  %-16s %10s  %s", c.name, number(b.figures.last(c.name)), b.remark)
	}
}

func (b *bench) finish() {
	for _, c := range bulkCases {
		if b.only.MatchString(c.name) {
			c.run(b, c.name)
			log.Printf("  %-16s %10s", c.name, number(b.figures.last(c.name)))
		}
	}
	for name, s := range b.sites {
		log.Printf("auditing the %s site", name)
		s.voucherd("audit")
		if name == siteEmpty || name == siteEmbedded {
			b.figures.add("memory-"+name, peakMiB(s.process.Process.Pid))
		}
	}
}

// sell runs new sales. An order counts only if it was acknowledged and is a row.
func (s *site) sell(name string, sales, conns int) result {
	ids, list := make([]int64, sales), make([]string, sales)
	for i := range ids {
		ids[i] = s.sale(i, s.buyers)
		list[i] = strconv.FormatInt(ids[i], 10)
	}
	l := s.buying(s.buyers, "fail", ids...)
	l.connections = conns
	countRows := func() int {
		return s.count("SELECT COUNT(*) FROM tb_voucher_order WHERE voucher_id IN (" + strings.Join(list, ",") + ")")
	}
	var r result
	if s.name == siteBaseline {
		l.url = s.baselines()
		r = s.measure(l)
		awaitSteady(countRows) // for the transactions that wrk left queued
	} else {
		r = s.expect(name, "ok", l)
	}
	if rows := countRows(); rows < r.answers {
		check(fmt.Errorf("%s: %d orders were acknowledged, but %d are rows", name, r.answers, rows))
	}
	return r
}

func (b *bench) cachedSite(name string) *site {
	s := b.site(name)
	s.cacheTokens()
	return s
}

func (b *bench) record(name string, r result) {
	b.figures.add(name, r.rate())
	b.figures.add(name+" p99", r.p99)
}

func orders(pick func(*bench, string) *site, siteName string, sales int) func(*bench, string) {
	return func(b *bench, name string) {
		b.record(name, pick(b, siteName).sell(name, sales, connections))
	}
}

func lone(pick func(*bench, string) *site, siteName string) func(*bench, string) {
	return func(b *bench, name string) {
		b.figures.add(name, pick(b, siteName).sell(name, 1, 1).p50)
	}
}

func (b *bench) uncachedSite(name string) *site {
	s := b.site(name)
	s.forgetTokens()
	return s
}

var (
	baselineOrders = orders((*bench).site, siteBaseline, 1)
	hotOrders      = orders((*bench).cachedSite, siteEmpty, 1)
	largeOrders    = orders((*bench).cachedSite, siteLarge, 1)
	manySales      = orders((*bench).cachedSite, siteEmpty, saleShops)
	uncachedOrders = orders((*bench).uncachedSite, siteEmpty, 1)
	embeddedOrders = orders((*bench).site, siteEmbedded, 1)
	loneBaseline   = lone((*bench).site, siteBaseline)
	loneBuyer      = lone((*bench).cachedSite, siteEmpty)
)

// crowd is how many buyers come back again and again, to a sale that they won or lost.
const crowd = 10_000

func retries(b *bench, name string) {
	s := b.cachedSite(siteEmpty)
	sale := s.sale(0, crowd)
	s.wrk(s.buying(crowd, "quit", sale), 60)
	b.record(name, s.expect(name, "already_ordered", s.buying(crowd, "again", sale)))
}

func soldOut(siteName string) func(*bench, string) {
	return func(b *bench, name string) {
		s := b.cachedSite(siteName)
		b.record(name, s.expect(name, "sold_out", s.buying(s.buyers, "again", s.sale(0, 0))))
	}
}

func emptyHandler(b *bench, name string) {
	s := b.site(siteBaseline)
	b.record(name, b.measure(load{url: s.baselines(), method: "POST", tokens: s.tokens, count: s.buyers, end: "again", paths: []string{"/healthz"}}))
}

func (s *site) read(name, code string, count int, path string) {
	before := s.statements()
	r := s.expect(name, code, load{url: s.url, method: "GET", tokens: "-", count: count, end: "again", paths: []string{path}})
	s.record(name, r)
	s.figures.add(name+" sql", 1000*float64(s.statements()-before)/float64(r.answers))
}

func readShop(b *bench, name string) {
	s := b.site(siteEmpty)
	s.read(name, "ok", 1, fmt.Sprint("/shop/", s.shopIDs[1]))
}

func readList(b *bench, name string) {
	s := b.site(siteEmpty)
	for s.count(fmt.Sprint("SELECT COUNT(*) FROM tb_voucher WHERE shop_id = ", s.shopIDs[1])) < 3 {
		s.sale(1, 100)
	}
	s.read(name, "ok", 1, fmt.Sprint("/voucher/list/", s.shopIDs[1]))
}

// readMissing never asks for an ID twice, so no cache can help.
func readMissing(b *bench, name string) {
	b.site(siteEmpty).read(name, "not_found", 2*b.buyers, "/shop/%d")
}

func (b *bench) search(name string, paths ...string) {
	s := b.site(siteLarge)
	b.figures.add(name, s.expect(name, "ok", load{url: s.url, method: "GET", tokens: "-", count: len(paths), end: "again", paths: paths, connections: 1}).p50)
}

func searchNearby(b *bench, name string) {
	b.search(name, "/shop/of/type?typeId=1&x=120.15&y=30.3", "/shop/of/type?typeId=2&x=120.05&y=30.2&sortBy=score&current=2")
}

// searchName is the worst case: no name matches, so all are read.
func searchName(b *bench, name string) {
	b.search(name, "/shop/of/name?name="+url.QueryEscape("烤鸭"))
}

func incrIDs(b *bench, name string) {
	client := b.site(siteBaseline).redis
	b.drawIDs(name, func(ctx context.Context) (int64, error) { return incrID(ctx, client) })
}

func workerIDs(b *bench, name string) {
	worker := must(idworker.New(b.site(siteBaseline).redis, idworker.Options{Key: []byte(rand.Text())}))
	b.drawIDs(name, func(ctx context.Context) (int64, error) { return worker.Next(ctx, "bench") })
}

// drawIDs has 300 goroutines draw 100 IDs each, again and again for a second, since once is over in milliseconds.
func (b *bench) drawIDs(name string, next func(context.Context) (int64, error)) {
	const goroutines, each = 300, 100
	ids := make([]int64, goroutines*each)
	var took time.Duration
	passes := 0
	for ; took < time.Second; passes++ {
		var g errgroup.Group
		start := time.Now()
		for mine := range slices.Chunk(ids, each) {
			g.Go(func() (err error) {
				for i := 0; i < each && err == nil; i++ {
					mine[i], err = next(context.Background())
				}
				return err
			})
		}
		check(g.Wait())
		took += time.Since(start)
		if slices.Sort(ids); len(slices.Compact(ids)) != goroutines*each {
			check(fmt.Errorf("%s: an ID was drawn twice", name))
		}
	}
	b.figures.add(name, float64(passes*len(ids))/took.Seconds())
}
