// Bench measures the real binary over HTTP on real MySQL and Redis, beside its
// baselines, and prints a table of medians over alternating rounds.
//
//	go run ./e2e/bench
//
// It needs Linux and `.ci/install redis mysql wrk`. It starts its own servers on
// loopback, and stops them. docs/performance.md describes each case.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
)

type options struct {
	rounds, seconds        int
	buyers, history, shops int
	only                   *regexp.Regexp
	profiles, against      string
}

func main() {
	log.SetFlags(log.Ltime)
	var o options
	flag.IntVar(&o.rounds, "rounds", 5, "rounds; each runs every case once")
	flag.IntVar(&o.seconds, "seconds", 4, "length of one case")
	flag.IntVar(&o.buyers, "buyers", 160_000, "logged-in buyers; more than can order in one case")
	flag.IntVar(&o.history, "history", 5_000_000, "rows in the large order table")
	flag.IntVar(&o.shops, "shops", 100_000, "shops to search among")
	flag.StringVar(&o.profiles, "profiles", "", "a folder for the server's CPU profile of each case")
	flag.Func("against", "a second voucherd `binary`, to run in pairs with this one", func(path string) (err error) {
		if path, err = exec.LookPath(path); err == nil {
			o.against, err = filepath.Abs(path) // commands run in the project's root
		}
		return err
	})
	only := flag.String("only", "", "run only the cases whose names match this expression")
	baseline := flag.String("serve-baseline", "", "used by the benchmark itself: serve the baselines at this address")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if *baseline != "" {
		stop()
		err = serveBaselines(*baseline)
	} else if o.only, err = regexp.Compile(*only); err == nil {
		err = run(ctx, o)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// failure carries an error up from the set-up and the cases, none of which can go on after one.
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

// catch, when deferred, turns a failure back into an error.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case failure:
		*err = p.error
	default:
		panic(p)
	}
}

func run(ctx context.Context, o options) (err error) {
	defer catch(&err)
	b := &bench{options: o, ctx: ctx, figures: figures{}}
	defer b.tearDown()
	b.setUp()
	for round := 1; round <= o.rounds; round++ {
		log.Printf("round %d of %d", round, o.rounds)
		b.round(round%2 == 0)
	}
	b.finish()
	fmt.Print(b.report())
	return nil
}
