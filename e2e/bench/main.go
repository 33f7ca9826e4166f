// Bench measures the real binary over HTTP on real MySQL and Redis, beside its
// baselines, and prints a table of medians over alternating rounds.
//
//	go run ./e2e/bench
//
// It needs Linux and `.ci/install redis mysql`. It starts its own servers on
// loopback, and stops them. docs/site/performance.md describes each case.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"syscall"
)

// minBuyers covers the largest crowd that a case needs at once.
const minBuyers = 20_000

type options struct {
	rounds, seconds               int
	buyers, history, grown, shops int
	entries                       int
	only, paired                  *regexp.Regexp
	profiles, against             string
}

func main() {
	log.SetFlags(log.Ltime)
	var o options
	flag.IntVar(&o.rounds, "rounds", 3, "rounds of the cases that are repeated")
	flag.IntVar(&o.seconds, "seconds", 3, "length of one case")
	flag.IntVar(&o.buyers, "buyers", 80_000, "logged-in buyers; a case ends early when all have come")
	flag.IntVar(&o.history, "history", 5_000_000, "rows in the large order table")
	flag.IntVar(&o.grown, "grown", million, "orders of the largest shop whose reports are timed")
	flag.IntVar(&o.shops, "shops", 100_000, "shops to search among")
	flag.IntVar(&o.entries, "entries", million, "entries of the large draw, and places in the long line")
	flag.StringVar(&o.profiles, "profiles", "", "a folder for the server's CPU profile of each case")
	flag.Func("against", "a second voucherd `binary`, to run in pairs with this one", func(path string) (err error) {
		if path, err = exec.LookPath(path); err == nil {
			o.against, err = filepath.Abs(path) // commands run in the project's root
		}
		return err
	})
	flag.Func("only", "run the cases whose names match this `expression`; without it, all but large, export and import", expression(&o.only))
	flag.Func("paired", "with -against, pair only the cases whose names match this `expression`", expression(&o.paired))
	baseline := flag.String("serve-baseline", "", "used by the benchmark itself: serve the baselines at this address")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if *baseline != "" {
		stop()
		err = serveBaselines(*baseline)
	} else {
		err = run(ctx, o)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func expression(into **regexp.Regexp) func(string) error {
	return func(text string) (err error) {
		*into, err = regexp.Compile(text)
		return err
	}
}

// failure carries an error up from the set-up or a case, neither of which can go on after one.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// attempt runs work, and returns the error that it failed with.
func attempt(work func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case failure:
			err = p.error
		case runtime.Error:
			err = fmt.Errorf("%w\n%s", p, debug.Stack())
		default:
			panic(p)
		}
	}()
	work()
	return nil
}

// run prints the figures that it has, also when a case failed or the run was interrupted.
func run(ctx context.Context, o options) error {
	if o.buyers < minBuyers {
		return fmt.Errorf("-buyers must be at least %d", minBuyers)
	}
	if o.entries < entriesPerUnit {
		return fmt.Errorf("-entries must be at least %d", entriesPerUnit)
	}
	// The load takes one thread and collects seldom, to leave the cores to the servers.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
	b := &bench{options: o, ctx: ctx}
	defer b.tearDown()
	if err := attempt(b.setUp); err != nil {
		return err
	}
	b.runAll()
	fmt.Print(b.report())
	return errors.Join(append(b.failures, ctx.Err())...)
}
