package browser_test

import (
	"time"

	"github.com/chromedp/cdproto/input"
)

type point [2]float64

// The gaps between the two taps of a double tap.
const shortestGap, longestGap = 120 * time.Millisecond, 400 * time.Millisecond

// pause makes a tap one of its own.
const pause = 520 * time.Millisecond

// aim waits as a person does: until the control is still, and their last tap is over.
func (b *tab) aim(words string) point {
	b.t.Helper()
	<-time.After(time.Until(b.tapped.Add(pause)))
	return await[point](b, "locate", words)
}

// click presses the button or link that has these words, and again if it moved away from under the tap.
func (b *tab) click(words string) {
	b.t.Helper()
	for again := true; again; again = await[bool](b, "slipped") {
		b.tapAt(b.aim(words), time.Now(), 1)
	}
}

// doubleTap presses a control twice. The second tap goes to whatever is in its place by then.
func (b *tab) doubleTap(words string) {
	b.t.Helper()
	at := b.aim(words)
	b.tapTwice(at, func() point { return at })
}

// doubleTapOnto is the worst double tap: the second falls on the control that the first one brings, wherever that is.
func (b *tab) doubleTapOnto(first, second string) {
	b.t.Helper()
	b.tapTwice(b.aim(first), func() point { return await[point](b, "find", second) })
}

// tapTwice dates the second tap back if this machine was too slow to make it in time, as a busy phone delivers it late.
func (b *tab) tapTwice(first point, second func() point) {
	b.t.Helper()
	start := time.Now()
	b.tapAt(first, start, 1)
	<-time.After(shortestGap)
	at := second()
	b.tapAt(at, start.Add(min(time.Since(start), longestGap)), 2)
}

func (b *tab) tapAt(at point, when time.Time, clicks int64) {
	b.t.Helper()
	b.tapped = when
	stamp := input.TimeSinceEpoch(float64(when.UnixMicro()) / 1e6)
	if b.touch {
		finger := []*input.TouchPoint{{X: at[0], Y: at[1]}}
		call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: finger, Timestamp: stamp})
		call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: finger[:0], Timestamp: stamp})
		return
	}
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		call(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at[0], Y: at[1], Button: "left", ClickCount: clicks, Timestamp: stamp})
	}
}
