package main

import (
	"fmt"
	"log"
	"slices"
	"time"
)

// The cases here are about the reports of shops with a long past.

// shopReport is a report as the console asks for it.
type shopReport struct{ name, path string }

var (
	statement    = shopReport{"statement", "/shop/%d/statement"}
	statusSearch = shopReport{"status", "/shop/%d/orders?status=2"}
	shopReports  = []shopReport{statement, {"search", "/shop/%d/orders"}, statusSearch, {"vouchers", "/shop/%d/vouchers?sort=running"}}
)

// reporting asks for reports of one shop in turn, again and again.
func (s *site) reporting(shop int, reports ...shopReport) load {
	paths := make([]string, len(reports))
	for i, r := range reports {
		paths[i] = fmt.Sprintf(r.path, s.shopIDs[shop])
	}
	return reading(s.admin, paths...)
}

// timeReport returns the median wait of at most so many calls, or of those that start within a second.
func (s *site) timeReport(shop int, report shopReport, calls int) float64 {
	l := s.reporting(shop, report).over(1).lasting(time.Second)
	l.visitors = calls
	r := s.drive(s.addr, l)[0]
	if r.right < r.visits() {
		check(fmt.Errorf("%s: %s", report.name, r))
	}
	return r.waitMillis(0.5)
}

// growth times each report in two shops. The first call is timed apart, since it may make summaries for the later ones.
func growth(b *build) {
	s := b.site(siteGrown)
	for _, report := range shopReports {
		for shop, size := range []string{middleShop: "middle", bigShop: "big"} {
			if size == "" {
				continue
			}
			first := s.timeReport(shop, report, 1)
			s.awaitSummaries()
			later := s.timeReport(shop, report, 51)
			s.record(size+" "+report.name+" first", first)
			s.record(size+" "+report.name, later)
			log.Printf("  %-20s %s of the %s shop: %s ms at first, then %s ms", s.label(), report.name, size, number(first), number(later))
		}
	}
}

func searchesBesideStatement(b *build) {
	s := b.site(siteGrown)
	s.timeReport(smallShop, statement, 1)
	s.record("alone", s.timeReport(smallShop, statement, 11))
	r := s.measureTogether(s.reporting(smallShop, statement).paced(2), s.reporting(bigShop, statusSearch).over(8))[0]
	s.record("", r.waitMillis(1))
	if r.right < r.visits() {
		check(fmt.Errorf("the other shop's statement was refused: %s", r))
	}
}

// abandonedSearches hangs up on one search after another, and then watches what MySQL was left with.
func abandonedSearches(b *build) {
	const searches, patience = 30, 150 * time.Millisecond
	s := b.site(siteGrown)
	s.record("alone", s.measure(buying(s.sales(1), s.cachedBuyers())).rate())
	sale, search := buying(s.sales(1), s.cachedBuyers()), s.reporting(bigShop, statusSearch)
	for i := range searches {
		c := &conn{addr: s.addr, deadline: time.Now().Add(patience)}
		search.visit(c, i)
		c.close()
	}
	abandoned, left := time.Now(), s.runningQueries()
	var ranOn time.Duration
	await := inBackground(func() {
		for len(left) > 0 && ranOn < time.Minute {
			time.Sleep(50 * time.Millisecond)
			now := s.runningQueries()
			left, ranOn = slices.DeleteFunc(left, func(query string) bool { return !slices.Contains(now, query) }), time.Since(abandoned)
		}
	})
	r := s.drive(s.addr, sale)[0]
	await()
	s.confirm(sale, r)
	s.record("sale", r.rate())
	s.record("", ranOn.Seconds()*1000)
	log.Printf("  %-20s they ran on for %s; the sale: %s", s.label(), ranOn.Round(time.Millisecond), r)
}

// runningQueries names what the site's server has MySQL doing, by connection and text.
func (s *site) runningQueries() []string {
	return column[string](s, `SELECT CONCAT(id, ' ', info) FROM performance_schema.processlist
		WHERE db = DATABASE() AND id <> CONNECTION_ID() AND info IS NOT NULL`)
}
