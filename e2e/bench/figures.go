package main

import (
	"slices"
	"strings"
)

type sample struct {
	value float64
	group int // which run of a group of cases took it
}

// figures holds every sample of each figure. A figure has its case's name, and then its own if the case has several.
type figures map[string][]sample

func (b *build) record(figure string, value float64) {
	b.recordAs(strings.TrimSpace(b.running+" "+figure), value)
}

func (b *build) recordAs(name string, value float64) {
	b.figures[name] = append(b.figures[name], sample{value, b.groupsRun})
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

// ratios divides samples only by others of the same group, in order, since a machine's speed drifts within a minute.
func ratios(samples, others []sample) (quotients, divisors []float64) {
	others = slices.Clone(others)
	for _, s := range samples {
		i := slices.IndexFunc(others, func(other sample) bool { return other.group == s.group && other.value != 0 })
		if i >= 0 {
			quotients, divisors = append(quotients, s.value/others[i].value), append(divisors, others[i].value)
			others = slices.Delete(others, i, i+1)
		}
	}
	return quotients, divisors
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
