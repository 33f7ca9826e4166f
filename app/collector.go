package app

import (
	"os"
	"runtime/debug"
)

// The heap may grow by gcPercent of the ballast, 45 MiB, and by gcPercent of what is in use.
const (
	ballastBytes = 128 << 20
	gcPercent    = 35
)

// ballast counts as live heap, but is never touched, and so takes no memory.
var ballast []byte //nolint:unused // it works by being reachable

// tuneCollector keeps collections rare while the heap is small, as in a sale behind a proxy, and the heap tight
// when thousands of connections make it large. No one value of GOGC does both. The environment's settings come first.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(gcPercent)
	}
}
