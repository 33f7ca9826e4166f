package main

import (
	"strconv"
	"time"

	"github.com/voucherd/voucherd/model"
)

// The cases here each measure one step of a sale alone, but for wholeSale.

// crowd is how many buyers come back again and again.
const crowd = 10_000

// enough is as many buyers as could come in one case at the given rate. It bounds the rows to plant for them.
func (b *bench) enough(perSecond int) int { return min(b.buyers, perSecond*b.seconds) }

func wholeSale(b *build) {
	s := b.site(siteEmpty)
	sales, buyers := s.sales(saleShops), s.knownBuyers()[:s.enough(4000)]
	s.fund(sales, buyers)
	s.sendCodes(buyers)
	s.recordRate(shopping(sales, buyers))
}

// selling is a case of purchases from running sales.
func selling(kind siteKind, sales int, buyers func(*site) []buyer) func(*build) {
	return func(b *build) {
		s := b.site(kind)
		s.recordRate(buying(s.sales(sales), buyers(s)))
	}
}

// firstPurchases is a hot sale among buyers whose tokens have that age, and are not in Redis.
func firstPurchases(kind siteKind, age time.Duration) func(*build) {
	return func(b *build) {
		s := b.site(kind)
		defer s.renew()
		s.recordRate(buying(s.sales(1), s.returningBuyers(age)))
	}
}

func loneBuyer(kind siteKind, buyers func(*site) []buyer) func(*build) {
	return func(b *build) {
		s := b.site(kind)
		s.recordWait(buying(s.sales(1), buyers(s)))
	}
}

// baselineBuyers send their ID where voucherd takes a token, which spares the baseline the lookup.
func (s *site) baselineBuyers() []buyer {
	buyers := make([]buyer, s.buyers)
	for i := range buyers {
		buyers[i].token = strconv.Itoa(1 + i*7919%s.buyers)
	}
	return buyers
}

func emptyHandler(b *build) {
	s := b.site(siteBaseline)
	s.recordRate(refused(voucher{buyPath: "/healthz"}, s.baselineBuyers(), codeOK))
}

func soldOutAnswers(b *build) {
	s := b.site(siteEmpty)
	s.recordRate(refused(s.salesOf(1, 0)[0], s.cachedBuyers(), "sold_out"))
}

func retries(b *build) {
	s := b.site(siteEmpty)
	sale, winners := s.salesOf(1, crowd), s.cachedBuyers()[:crowd]
	s.drive(s.addr, buying(sale, winners).lasting(answerWithin))
	s.recordRate(refused(sale[0], winners, "already_ordered"))
}

func ordinaryPurchases(b *build) {
	s := b.site(siteEmpty)
	s.recordRate(buyingOrdinary(s.publish(saleShops, model.VoucherOrdinary), s.cachedBuyers()))
}

func logins(b *build) {
	s := b.site(siteEmpty)
	buyers := s.halfStrangers(s.enough(12_000))
	s.sendCodes(buyers)
	s.recordRate(loggingIn(buyers))
}

func firstLooks(b *build) {
	s := b.site(siteEmpty)
	s.recordRate(looking(s.win(s.sales(saleShops), s.cachedBuyers()[:s.enough(12_000)])))
}

func laterLooks(b *build) {
	s := b.site(siteEmpty)
	s.recordRate(lookingAgain(s.opened(s.win(s.sales(saleShops), s.cachedBuyers()[:crowd]))))
}

// movers is the buyers for a case that moves their orders.
func (s *site) movers() []buyer { return s.cachedBuyers()[:s.enough(7000)] }

func balancePayments(b *build) {
	s := b.site(siteEmpty)
	s.recordRate(paying(s.funded(s.sales(saleShops), s.movers())))
}

func notifications(b *build) {
	s := b.site(siteEmpty)
	s.recordRate(notifying(s.win(s.sales(saleShops), s.movers())))
}

func cancellations(b *build) {
	s := b.site(siteEmpty)
	s.recordRate(cancelling(s.win(s.sales(1), s.movers())))
}
