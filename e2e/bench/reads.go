package main

import (
	"fmt"
	"net/url"
)

// The cases here are what anyone may read.

func (s *site) recordReads(l load) {
	before := s.mysqlStatus("Questions")
	r := s.recordRate(l)
	s.record("sql", 1000*float64(s.mysqlStatus("Questions")-before)/float64(r.visits()))
}

func readShop(b *build) {
	s := b.site(siteEmpty)
	s.recordReads(reading("", fmt.Sprint("/shop/", s.shopIDs[1])))
}

func readList(b *build) {
	s := b.site(siteEmpty)
	for range 3 {
		s.sales(1)
	}
	s.recordReads(reading("", fmt.Sprint("/voucher/list/", s.shopIDs[0])))
}

// readDeals reads as many vouchers as readList, from among 100 shops' sales.
func readDeals(b *build) {
	s := b.site(siteEmpty)
	s.sales(100)
	s.recordReads(reading("", "/voucher/deals?size=3"))
}

func readVoucher(b *build) {
	s := b.site(siteEmpty)
	s.recordReads(reading("", fmt.Sprint("/voucher/", s.sales(1)[0].id)))
}

// readMissing never asks for an ID twice, so no cache can help.
func readMissing(b *build) {
	l := asking(func(i int) request { return request{method: "GET", path: fmt.Sprint("/shop/", 10*million+i)} })
	l.want = "not_found"
	b.site(siteEmpty).recordReads(l)
}

func searchNearby(b *build) {
	b.site(siteCity).recordWait(reading("", "/shop/of/type?typeId=1&x=120.15&y=30.3", "/shop/of/type?typeId=2&x=120.05&y=30.2&sortBy=score&current=2"))
}

// searchName is the worst case: no name matches, so all are read.
func searchName(b *build) {
	b.site(siteCity).recordWait(reading("", "/shop/of/name?name="+url.QueryEscape("烤鸭")))
}
