package main

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"syscall"
)

// The cases here repeat others on a server that cannot reach its Redis. They have a site of their own,
// since an outage leaves a notice in SQL that would keep their yardsticks from trusting the gate.

func sellingWithoutRedis(b *build) {
	s := b.site(siteNoRedis)
	buyers := s.restartWithoutRedis()
	confirmIDsFromSQL(s.recordRate(buying(s.sales(1), buyers)))
	s.confirmNoRedis()
}

// soldOutWithoutRedis also shows what the crowd, which now reaches SQL, costs another shop's sale.
func soldOutWithoutRedis(b *build) {
	s := b.site(siteNoRedis)
	buyers := s.restartWithoutRedis()
	latecomers := refused(s.salesOf(1, 0)[0], buyers, "sold_out")
	s.recordReads(latecomers)

	otherShops := func() load { return buying(s.sales(2)[1:], buyers) }
	alone, beside := s.measure(otherShops()), s.measureTogether(otherShops(), latecomers)[0]
	s.record("alone", alone.rate())
	s.record("sale", beside.rate())
	s.record("sale wrong", beside.wrongPercent())
	confirmIDsFromSQL(alone)
	confirmIDsFromSQL(beside)
	s.confirmNoRedis()
}

// restartWithoutRedis returns buyers whose tokens need no extending, as cached ones need none.
func (s *site) restartWithoutRedis() []buyer {
	buyers := s.knownBuyers()
	s.stop()
	s.setTokenAge(0)
	s.process = s.spawn(s.addr, append(slices.Clone(s.env), "VOUCHERD_REDIS_ADDRS="+refusingAddr()), s.program)
	s.drive(s.addr, buying(s.sales(1), buyers).lasting(warmUp))
	return buyers
}

// refusingAddr is bound for the rest of the run but never listens, so no other server can come to answer there.
func refusingAddr() string {
	socket := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0))
	check(syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(must(syscall.Getsockname(socket)).(*syscall.SockaddrInet4).Port))
}

// confirmNoRedis checks the server's own account: Redis is down, and SQL did each part of its work.
func (s *site) confirmNoRedis() {
	if s.metric("voucherd_redis_up") != 0 {
		check(errors.New("the server says that Redis is up"))
	}
	for _, series := range []string{
		`voucherd_batch_size_count{stage="token_sql"}`, `voucherd_batch_size_count{stage="gate_sql"}`, "voucherd_fallback_ids_total",
	} {
		if s.metric(series) == 0 {
			check(fmt.Errorf("%s is 0", series))
		}
	}
}

// confirmIDsFromSQL checks that each order's sequence lies in the range that Redis never issues.
func confirmIDsFromSQL(r result) {
	const first, end = 1 << 29, 1 << 30
	for _, id := range r.proofs {
		if sequence := uint32(must(strconv.ParseInt(id, 10, 64))); sequence < first || sequence >= end {
			check(fmt.Errorf("order ID %s did not come from SQL", id))
		}
	}
}

func (s *site) metric(series string) float64 {
	m := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (\S+)$`).FindSubmatch(s.get(s.metrics + "/metrics"))
	if m == nil {
		check(fmt.Errorf("the server has no %s", series))
	}
	return must(strconv.ParseFloat(string(m[1]), 64))
}
