package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	phoneWidth, desktopWidth = 375, 1440
	// patience is only ever spent by a test that fails.
	patience    = 30 * time.Second
	longestPoll = 120 * time.Millisecond
)

// tab is one person's browser, with storage of its own. It finds things as they do, by labels and words.
// Whatever a page logs as an error or a warning fails the test, unless the test expects it.
type tab struct {
	t        *testing.T
	ctx      context.Context
	site     string
	language string
	width    int64
	touch    bool
	tapped   time.Time
	expected []string
}

func newTab(t *testing.T, site, language string) *tab {
	t.Helper()
	ctx, cancel := context.WithCancel(borrowWindow(t))
	b := &tab{t: t, ctx: ctx, site: site, language: language}
	var logged []string
	var reading sync.WaitGroup
	messages := chromedp.Console(ctx)
	reading.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if slices.Contains([]chromedp.ConsoleType{"error", "warning", chromedp.ConsoleException}, m.Type) {
				logged = append(logged, m.Text+" "+m.URL)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		reading.Wait()
		assert.Empty(t, slices.DeleteFunc(logged, func(line string) bool {
			return slices.ContainsFunc(b.expected, func(text string) bool { return strings.Contains(line, text) })
		}), "the page logged errors")
	})
	b.posingAs(desktopBrowser).resize(desktopWidth)
	return b
}

// posingAs sets the user agent of the pages that are loaded from now on.
func (b *tab) posingAs(userAgent string) *tab {
	b.t.Helper()
	call(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: userAgent, AcceptLanguage: b.language})
	return b
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	require.NoError(b.t, err)
	return result
}

func run[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err)
	return result
}

func eval[T any](b *tab, expression string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// await calls a function of probe.js until it stops throwing.
func await[T any](b *tab, function string, args ...any) T {
	b.t.Helper()
	encoded, err := json.Marshal(append([]any{}, args...))
	require.NoError(b.t, err)
	ctx, cancel := context.WithTimeout(b.ctx, 2*patience)
	defer cancel()
	// Each try costs the browser a layout, so a long wait asks less often.
	for deadline, gap := time.Now().Add(patience), 15*time.Millisecond; ; gap = min(2*gap, longestPoll) {
		result, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf("probe.%s(...%s)", function, encoded), chromedp.EvalAwaitPromise))
		if err == nil {
			return result
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s%s: %v\nThe page says:\n%s", function, encoded, err, eval[string](b, "document.body.innerText"))
		}
		time.Sleep(gap)
	}
}

// expectLog allows log lines that hold the text. A browser logs every failed request, whatever the page does about it.
func (b *tab) expectLog(text string) { b.expected = append(b.expected, text) }

func (b *tab) resize(width int64) {
	b.t.Helper()
	if width != b.width {
		b.width = width
		run(b, chromedp.EmulateViewport(width, map[int64]int64{phoneWidth: 760, desktopWidth: 900}[width]))
	}
}

// onPhone gives the tab a phone's screen, and makes its clicks touches.
func (b *tab) onPhone() *tab {
	b.t.Helper()
	b.width, b.touch = phoneWidth, true
	run(b, chromedp.EmulateViewport(phoneWidth, 760, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return b
}

// beforeEachPage runs a script ahead of the page's own.
func (b *tab) beforeEachPage(source string) {
	b.t.Helper()
	script := call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	b.t.Cleanup(func() {
		call(b, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(script))
	})
}

func (b *tab) reload() *tab {
	b.t.Helper()
	run(b, chromedp.Reload())
	return b
}

// open loads a page of the site, such as "/app/".
func (b *tab) open(path string) *tab {
	b.t.Helper()
	run(b, chromedp.Navigate(b.site+path))
	return b
}

// enter follows a start-up link.
func (b *tab) enter(pages, token string) *tab {
	b.t.Helper()
	b.open("/" + pages + "/#token=" + token)
	await[bool](b, "settled")
	return b
}

// visit goes to a view of the open page.
func (b *tab) visit(view string, args ...any) *tab {
	b.t.Helper()
	await[bool](b, "visit", fmt.Sprintf(view, args...))
	await[bool](b, "settled")
	return b
}

// see waits until the page shows the text.
func (b *tab) see(text string) { b.t.Helper(); b.seeIn("body", text) }

func (b *tab) seeIn(selector, text string) { b.t.Helper(); await[bool](b, "shows", selector, text) }

// seeNo waits until the page does not show the text.
func (b *tab) seeNo(text string) { b.t.Helper(); await[bool](b, "lacks", text) }

// texts returns the words of each visible match.
func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return await[[]string](b, "texts", selector)
}

// value is what the labelled field holds.
func (b *tab) value(label string) string { b.t.Helper(); return await[string](b, "value", label) }

// fill replaces what is in the fields, given as label, value, label, value.
func (b *tab) fill(pairs ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if await[bool](b, "prepare", pair[0], pair[1]) {
			call(b, input.InsertText, input.InsertTextParams{Text: pair[1]})
		}
	}
}

// press types wherever the focus is, as a keyboard or a scanner does.
func (b *tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[1].Text // as one event, so that a page which cancels the key cancels its character too
		call(b, input.DispatchKeyEvent, down)
		call(b, input.DispatchKeyEvent, up)
	}
}

// errorBeside waits for the error that the labelled field points to.
func (b *tab) errorBeside(label string) string {
	b.t.Helper()
	return await[string](b, "errorBeside", label)
}

// exportCSV presses that button and returns the file that the browser saves.
func (b *tab) exportCSV() string {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID,
	})
	require.NoError(b.t, err)
	b.click("Export CSV")
	var content []byte
	require.Eventually(b.t, func() bool {
		if saved, _ := filepath.Glob(filepath.Join(folder, "*.csv")); len(saved) == 1 {
			content, _ = os.ReadFile(saved[0])
		}
		return len(content) > 0
	}, patience, 20*time.Millisecond)
	return string(content)
}
