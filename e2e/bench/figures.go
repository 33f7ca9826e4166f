package main

import (
	"slices"
	"strings"
	"time"
)

type sample struct {
	value float64
	at    time.Time
}

// figures holds every sample of each figure. A figure has its case's name, and then its own if the case has several.
type figures map[string][]sample

func (f figures) add(name string, value float64) {
	f[name] = append(f[name], sample{value, time.Now()})
}

func (b *build) record(figure string, value float64) {
	b.figures.add(strings.TrimSpace(b.running+" "+figure), value)
}

// recordRate measures a load for its right answers a second.
func (s *site) recordRate(l load) result {
	r := s.measure(l)
	s.record("", r.rate())
	s.record("p99", r.waitMillis(0.99))
	s.record("wrong", r.wrongPercent())
	return r
}

// recordWait measures a load on one connection, for its median wait.
func (s *site) recordWait(l load) {
	r := s.measure(l.over(1))
	s.record("", r.waitMillis(0.5))
	s.record("wrong", r.wrongPercent())
}

func values(samples []sample) []float64 {
	all := make([]float64, len(samples))
	for i, s := range samples {
		all[i] = s.value
	}
	return all
}

// ratios divides each sample by the one of the others that is nearest to it in time, since a machine's speed drifts.
func ratios(samples, others []sample) (quotients, divisors []float64) {
	for _, s := range samples {
		nearest := slices.MinFunc(others, func(a, b sample) int { return int(a.at.Sub(s.at).Abs() - b.at.Sub(s.at).Abs()) })
		quotients, divisors = append(quotients, s.value/nearest.value), append(divisors, nearest.value)
	}
	return quotients, divisors
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
