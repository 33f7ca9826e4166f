package main

import (
	"log"
	"os"
	"time"
)

// The cases here are about what the embedded stores keep after a busy moment.

// idleAfterCrowd measures while Redis still has the crowd's tokens, which it keeps for 30 s.
func idleAfterCrowd(b *build) {
	const people, settling = 100_000, time.Second
	s := b.site(siteEmbedded)
	defer s.renew()
	// Fresh tokens leave the server nothing to write, so that it has no reason to be busy.
	l := refused(s.salesOf(1, 0)[0], s.newcomers(people), "sold_out").lasting(20 * time.Second)
	l.visitors = people
	if r := s.measure(l); r.right < people {
		log.Printf("  %-20s only %d of the crowd were answered", s.label(), r.right)
	}
	time.Sleep(settling)
	before := s.cpu().server
	time.Sleep(s.caseTime())
	s.record("", (s.cpu().server-before)/float64(s.caseTime().Microseconds()))
}

// reportsDuringEmbeddedSale watches SQLite's write-ahead log, which cannot start again while somebody reads.
func reportsDuringEmbeddedSale(b *build) {
	const readers, afterwards = 4, 3 * time.Second
	s := b.site(siteEmbedded)
	defer s.renew()
	s.fillPast(s.grown / 10)
	lasts := 10 * s.caseTime() / 3
	logMiB := func() float64 { return float64(must(os.Stat(s.sqliteFile()+"-wal")).Size()) / (1 << 20) }
	sale := buying(s.sales(1), s.returningBuyers(day)).lasting(lasts)
	s.exec("PRAGMA wal_checkpoint(TRUNCATE)") // of what was planted
	peak := 0.0
	await := inBackground(func() {
		for end := time.Now().Add(lasts); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
			peak = max(peak, logMiB())
		}
	})
	s.measureTogether(sale, s.reporting(smallShop, shopReports...).over(readers).lasting(lasts))
	await()
	time.Sleep(afterwards)
	s.record("peak", max(peak, logMiB()))
	s.record("", logMiB())
}
