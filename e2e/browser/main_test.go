// Package browser_test drives the console and the buyer pages in real Chromium.
package browser_test

import (
	"context"
	_ "embed" // the script that finds things on a page
	"errors"
	"flag"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/e2e/harness"
)

//go:embed probe.js
var probe string

var stopChromium = func() {}

func TestMain(m *testing.M) {
	// The tests mostly wait: for a control to be still, for a retry or for a poll.
	if err := flag.Set("test.parallel", "5"); err != nil {
		panic(err)
	}
	harness.Main(m)
	stopChromium()
}

// start serves for one test, which runs beside the others unless they would share a stack's servers.
func start(t *testing.T, tweaks ...func(*config.Config)) *harness.Server {
	t.Helper()
	if harness.Stack() == "" {
		t.Parallel()
	}
	return harness.Start(t, tweaks...)
}

var findChromium = sync.OnceValue(func() string {
	// The shell is Chromium without its windows, which takes much less CPU.
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
})

var startChromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium()), chromedp.StartTimeout(time.Minute), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("enable-features", "NetworkServiceInProcess2"), chromedp.Flag("in-process-gpu", true), // which saves messages between processes
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-back-forward-cache", true), chromedp.Flag("force-prefers-reduced-motion", true),
		chromedp.Env("TZ=America/Los_Angeles"),         // far from the business zone, so that any use of the browser's own shows
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium will not start as root with its sandbox
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	stopChromium = func() { stop(); stopAllocator() }
	return ctx, chromedp.Do(ctx)
})

// idle holds windows between tests, since opening one takes longer than most tests do.
var idle = make(chan context.Context, 16)

// borrowWindow lends a blank window that shares no storage with any other.
func borrowWindow(t *testing.T) (window context.Context) {
	t.Helper()
	if findChromium() == "" {
		harness.Skip(t, "chromium on PATH")
	}
	chromium, err := startChromium()
	require.NoError(t, err)
	select {
	case window = <-idle:
	default:
		window, _ = chromedp.NewContext(chromium, chromedp.WithNewBrowserContext()) // it closes with the browser
		_, err = chromedp.Call(window, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe})
		require.NoError(t, err)
		// chromedp asks for these events, which no test reads.
		for _, disable := range []cdp.Command[cdp.Empty, cdp.Empty]{network.Disable, css.Disable} {
			_, err = chromedp.Call(window, disable, cdp.Empty{})
			require.NoError(t, err)
		}
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(window, patience)
		defer cancel()
		// A page may write as it is left, so the clearing comes after that.
		_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`addEventListener("pagehide", () => localStorage.clear()), true`))
		require.NoError(t, errors.Join(err, chromedp.Do(ctx, chromedp.Navigate("about:blank"))))
		idle <- window
	})
	return window
}
