package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

// overloadCodes are the wrong answers that a server may give when it cannot keep up. Any other fails its case.
var overloadCodes = []string{codeBusy, codeNoAnswer, codePending, codeLockedOut}

// measure sends one load, and returns its result once that is confirmed.
func (s *site) measure(l load) result { return s.measureTogether(l)[0] }

// measureTogether sends loads side by side, and logs what they came to and what they cost.
func (s *site) measureTogether(loads ...load) []result {
	s.awaitRest()
	runtime.GC()
	before, awaitProfile := s.usage(), s.startProfile()
	results := s.drive(s.addr, loads...)
	spent := s.usage()
	awaitProfile()
	answers := 0
	for _, r := range results {
		answers += r.right
		log.Printf("  %-20s %s", s.label(), r)
	}
	log.Printf("  %-20s %s", "", spent.since(before, max(answers, 1)))
	for i, r := range results {
		s.confirm(loads[i], r)
	}
	return results
}

// confirm checks that each right answer has a row of its own.
func (s *site) confirm(l load, r result) {
	for code, n := range r.wrong {
		if !slices.Contains(overloadCodes, code) {
			check(fmt.Errorf("%d answers were %q", n, code))
		}
	}
	if l.proofs == "" {
		return
	}
	rows := map[string]bool{}
	for _, row := range column[string](s, l.proofs) {
		rows[row] = true
	}
	for _, proof := range r.proofs {
		if !rows[proof] {
			check(fmt.Errorf("an answer has no row of its own among the %d of: %.200s", len(rows), l.proofs))
		}
		delete(rows, proof)
	}
}

// awaitRest gives the servers a moment to finish with what came before, such as the planting of rows.
func (s *site) awaitRest() {
	const glance, atMost, restingMicros = 100 * time.Millisecond, 2 * time.Second, 20_000
	for deadline := time.Now().Add(atMost); time.Now().Before(deadline); {
		before := s.cpu()
		time.Sleep(glance)
		if now := s.cpu(); now.server+now.mysql-before.server-before.mysql <= restingMicros {
			return
		}
	}
}

// startProfile saves the server's CPU profile of the next seconds, if -profiles asks for it.
func (s *site) startProfile() (await func()) {
	if s.profiles == "" || s.metrics == "" {
		return func() {}
	}
	return inBackground(func() {
		profile := s.get(s.metrics + "/debug/pprof/profile?seconds=" + strconv.Itoa(s.seconds))
		check(os.WriteFile(filepath.Join(s.profiles, s.label()+".pprof"), profile, 0o600))
	})
}

// inBackground starts work. await waits for it, and fails if it did.
func inBackground(work func()) (await func()) {
	var running errgroup.Group
	running.Go(func() error { return attempt(work) })
	return func() { check(running.Wait()) }
}
