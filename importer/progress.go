package importer

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// showProgress draws a bar on a terminal. Anything else gets a plain line for each tenth of a large import.
func showProgress(w io.Writer, rows int64) (step, done func()) {
	if !isTerminal(w) || rows == 0 {
		const leastPerLine = 1000
		var count int64
		step = func() {
			if count++; count%max(rows/10, leastPerLine) == 0 || count == rows {
				fmt.Fprintf(w, "%d of %d rows\n", count, rows)
			}
		}
		return step, func() {}
	}
	bar := progressbar.NewOptions64(rows, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("rows"),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	return func() { _ = bar.Add(1) }, func() { fmt.Fprintln(w) }
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
