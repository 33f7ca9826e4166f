package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// usage is what the servers have spent so far.
type usage struct {
	voucherd, mysql, redis float64 // µs of CPU
	commits                int     // batches
}

func (s *site) usage() usage {
	store := func(name string) float64 {
		return cpuMicros(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(s.dir, "stack", name, "pid"))))))
	}
	return usage{
		cpuMicros(strconv.Itoa(s.process.Process.Pid)), store("mysql"), store("redis"),
		s.sum(`voucherd_batch_size_count{stage="commit"}`),
	}
}

// since says where the time of each answer went.
func (u usage) since(before usage, answers int) string {
	n := float64(answers)
	text := fmt.Sprintf("µs of CPU an answer: voucherd %.0f, MySQL %.0f, Redis %.0f",
		(u.voucherd-before.voucherd)/n, (u.mysql-before.mysql)/n, (u.redis-before.redis)/n)
	if commits := u.commits - before.commits; commits > 10 {
		text += fmt.Sprintf("; %.1f answers a commit batch", n/float64(commits))
	}
	return text
}

// cpuMicros reads a process's user and system time, which Linux counts in hundredths of a second.
func cpuMicros(pid string) float64 {
	_, stat, _ := strings.Cut(string(must(os.ReadFile("/proc/"+pid+"/stat"))), ") ")
	fields := strings.Fields(stat)
	return 1e4 * (must(strconv.ParseFloat(fields[11], 64)) + must(strconv.ParseFloat(fields[12], 64)))
}
