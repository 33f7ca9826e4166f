package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// cpu is the time that each process has used so far, in µs.
type cpu struct{ server, mysql, redis, load float64 }

func (s *site) cpu() cpu {
	store := func(name string) float64 {
		pid := must(os.ReadFile(filepath.Join(s.dir, "stack", name, "pid")))
		return cpuMicros(must(strconv.Atoi(strings.TrimSpace(string(pid)))))
	}
	return cpu{cpuMicros(s.process.Process.Pid), store("mysql"), store("redis"), cpuMicros(os.Getpid())}
}

// usage is what has been spent so far.
type usage struct {
	cpu
	statements     int
	batches, items map[string]float64 // by stage
}

var batchSeries = regexp.MustCompile(`(?m)^voucherd_batch_size_(count|sum)\{stage="([^"]+)"\} (\S+)$`)

func (s *site) usage() usage {
	u := usage{s.cpu(), s.mysqlStatus("Questions"), map[string]float64{}, map[string]float64{}}
	if s.metrics == "" {
		return u
	}
	series := map[string]map[string]float64{"count": u.batches, "sum": u.items}
	for _, m := range batchSeries.FindAllStringSubmatch(string(s.get(s.metrics+"/metrics")), -1) {
		series[m[1]][m[2]] = must(strconv.ParseFloat(m[3], 64))
	}
	return u
}

// since says what each right answer cost.
func (u usage) since(before usage, answers int) string {
	n := float64(answers)
	text := fmt.Sprintf("µs of CPU an answer: server %.0f, MySQL %.0f, Redis %.0f, load %.0f; %.2f statements",
		(u.server-before.server)/n, (u.mysql-before.mysql)/n, (u.redis-before.redis)/n, (u.load-before.load)/n,
		float64(u.statements-before.statements)/n)
	var sizes []string
	for _, stage := range slices.Sorted(maps.Keys(u.batches)) {
		if batches := u.batches[stage] - before.batches[stage]; batches > 0 {
			sizes = append(sizes, fmt.Sprintf("%s %.1f", stage, (u.items[stage]-before.items[stage])/batches))
		}
	}
	if sizes != nil {
		text += "; items a batch: " + strings.Join(sizes, ", ")
	}
	return text
}

// cpuMicros reads a process's user and system time, which Linux counts in hundredths of a second.
func cpuMicros(pid int) float64 {
	_, stat, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))), ") ")
	fields := strings.Fields(stat)
	return 1e4 * (must(strconv.ParseFloat(fields[11], 64)) + must(strconv.ParseFloat(fields[12], 64)))
}

// peakMiB is the most memory that a process has held, or 0 once it has ended.
func peakMiB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, after, found := strings.Cut(string(status), "VmHWM:")
	if !found {
		return 0
	}
	return must(strconv.ParseFloat(strings.Fields(after)[0], 64)) / 1024
}

// peakMiB is that of the site's running process.
func (s *site) peakMiB() float64 { return peakMiB(s.process.Process.Pid) }

// highestMiB is the peak of all that it has had.
func (s *site) highestMiB() float64 { return max(s.earlierMiB, s.peakMiB()) }
