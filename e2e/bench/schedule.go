package main

import (
	"fmt"
	"log"
	"slices"
	"time"
)

type benchCase struct {
	name string
	run  func(*build)
	// unpaired cases leave a second binary out: they do not run voucherd, or need what an older one cannot do.
	unpaired bool
	// onRequest cases take minutes, and run only if -only matches them.
	onRequest bool
}

var (
	hot     = benchCase{name: "hot", run: selling(siteEmpty, 1, (*site).cachedBuyers)}
	soldOut = benchCase{name: "sold-out", run: soldOutAnswers}
	empty   = benchCase{name: "empty", run: emptyHandler, unpaired: true}
)

// repeated cases run in every round, at no more than 256 connections. A group's cases are compared, so they run
// next to each other. A yardstick, such as hot, is in each group that needs it.
var repeated = [][]benchCase{
	{
		{name: "whole", run: wholeSale},
		{name: "many", run: selling(siteEmpty, saleShops, (*site).cachedBuyers)},
		hot,
		empty,
		soldOut,
	},
	{
		{name: "look", run: firstLooks},
		{name: "look-again", run: laterLooks},
		hot,
		{name: "login", run: logins},
		{name: "ordinary", run: ordinaryPurchases},
	},
	{
		{name: "pay", run: balancePayments},
		{name: "notify", run: notifications},
		hot,
		{name: "cancel", run: cancellations},
		{name: "baseline", run: selling(siteBaseline, 1, (*site).baselineBuyers), unpaired: true},
	},
	{
		{name: "fresh-token", run: firstPurchases(siteEmpty, 0)},
		{name: "old-token", run: firstPurchases(siteEmpty, day)},
		{name: "embedded", run: firstPurchases(siteEmbedded, day)},
	},
	{
		{name: "lone-baseline", run: loneBuyer(siteBaseline, (*site).baselineBuyers), unpaired: true},
		{name: "lone", run: loneBuyer(siteEmpty, (*site).cachedBuyers)},
	},
	{
		{name: "enter", run: drawEntries, unpaired: true},
		hot,
		{name: "max-cancels", run: sellingWithMaxCancels, unpaired: true},
		{name: "join", run: joins, unpaired: true},
	},
	{soldOut, {name: "line-sold-out", run: soldOutBesideLine, unpaired: true}},
	{hot, {name: "no-redis", run: sellingWithoutRedis, unpaired: true}},
	{soldOut, {name: "no-redis-sold-out", run: soldOutWithoutRedis, unpaired: true}},
	{hot, {name: "large", run: selling(siteLarge, 1, (*site).cachedBuyers), onRequest: true}},
}

// once cases run one time, after the rounds.
var once = [][]benchCase{
	{{name: "shop", run: readShop}, {name: "list", run: readList}, {name: "deals", run: readDeals}, empty,
		{name: "voucher", run: readVoucher}, {name: "missing", run: readMissing}, {name: "retry", run: retries}},
	{{name: "incr", run: incrIDs, unpaired: true}, {name: "ids", run: workerIDs, unpaired: true}},
	{{name: "nearby", run: searchNearby}, {name: "name", run: searchName}},
	{
		{name: "polling", run: polling},
		{name: "mixed", run: mixedSale},
		{name: "returns", run: returnsDuringSale},
		{name: "login-burst", run: loginBurst},
		{name: "thousand", run: thousandSales},
		{name: "pay-crowd", run: payingCrowd},
		{name: "checkouts", run: openCheckouts, unpaired: true},
	},
	{{name: "draw", run: largeDraw, unpaired: true}},
	{{name: "place", run: looksAtPlaces, unpaired: true}, hot},
	{{name: "idle", run: idleAfterCrowd}, {name: "wal", run: reportsDuringEmbeddedSale}},
	{{name: "growth", run: growth}, {name: "searches", run: searchesBesideStatement}, {name: "abandoned", run: abandonedSearches}},
	{{name: "export", run: exportOrders, onRequest: true}, {name: "import", run: importOrders, onRequest: true}},
}

func (b *bench) runAll() {
	everyRound := b.chosen(repeated, nil)
	for round := 1; round <= b.rounds && everyRound != nil; round++ {
		log.Printf("round %d of %d", round, b.rounds)
		// Every other round runs backwards, so that neither side of a comparison always goes first.
		for _, group := range everyRound {
			b.runGroup(group, round%2 == 0)
		}
	}
	b.eachSite("memory", func(s *site) { s.record(string(s.kind), s.highestMiB()) })
	for _, group := range b.chosen(once, everyRound) {
		b.runGroup(group, false)
	}
	b.eachSite("audit", (*site).audit)
	log.Printf("done in %s", time.Since(b.began).Round(time.Second))
}

// chosen leaves out the cases that were not asked for, and a yardstick that has nothing left beside it and runs elsewhere.
func (b *bench) chosen(groups, earlier [][]benchCase) (kept [][]benchCase) {
	var lone []benchCase
	for _, group := range groups {
		group = slices.DeleteFunc(slices.Clone(group), func(c benchCase) bool {
			return b.only == nil && c.onRequest || b.only != nil && !b.only.MatchString(c.name)
		})
		if len(group) > 1 {
			kept = append(kept, group)
		} else {
			lone = append(lone, group...)
		}
	}
	for _, c := range lone {
		if !slices.ContainsFunc(slices.Concat(slices.Concat(earlier, kept)...), func(other benchCase) bool { return other.name == c.name }) {
			kept = append(kept, []benchCase{c})
		}
	}
	return kept
}

func (b *bench) runGroup(group []benchCase, backwards bool) {
	type turn struct {
		benchCase
		*build
	}
	var turns []turn
	for _, c := range group {
		for i, build := range b.builds {
			if i == 0 || !c.unpaired && (b.paired == nil || b.paired.MatchString(c.name)) {
				turns = append(turns, turn{c, build})
			}
		}
	}
	if backwards {
		slices.Reverse(turns)
	}
	b.groupsRun++
	for _, t := range turns {
		t.try(t.name, func() { t.run(t.build) })
	}
	b.eachSite("audit", func(s *site) {
		if s.kind == siteEmpty || s.kind == siteBaseline || s.kind == siteNoRedis {
			s.clear()
		}
	})
}

func (b *bench) eachSite(name string, work func(*site)) {
	for _, build := range b.builds {
		for _, s := range build.sites {
			build.try(name, func() { work(s) })
		}
	}
}

// try runs work under a name. A failure is kept for the end, and the run goes on.
func (b *build) try(name string, work func()) {
	if b.ctx.Err() != nil {
		return
	}
	b.running = name
	if err := attempt(work); err != nil && b.ctx.Err() == nil {
		log.Printf("  %-20s FAILED: %v", b.label(), err)
		b.failures = append(b.failures, fmt.Errorf("%s: %w", b.label(), err))
	}
}
