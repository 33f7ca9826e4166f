//go:build linux

package faults_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
)

func init() { toxics.Register("tap", new(tap)) }

// link is a toxiproxy between one instance and one store. Its toxics stay in place and are
// steered through atomics, as toxiproxy's own way to change them is not safe under the race detector.
type link struct {
	addr    string
	proxy   *toxiproxy.Proxy
	delay   atomic.Int64 // each way, as a time.Duration
	parted  atomic.Bool  // nothing passes, not even the end of a connection
	trap    atomic.Pointer[trap]
	open    sync.Map // of *wire
	opening *wire    // toxiproxy sets a connection up in one goroutine, upstream first
}

// wire is one connection of a link.
type wire struct {
	cut     chan struct{}
	cutOnce sync.Once
	left    chan struct{}          // closed when only the client has been cut off
	request []byte                 // the one that sprang a trap, for the trap to read
	reply   []byte                 // the latest part, for onReply to read
	dropped bool                   // no further request gets through
	pending func()                 // waits for the next COMMIT
	onReply atomic.Pointer[func()] // takes the place of every further reply, as one may come in parts
}

// hangUp closes the connection at both ends.
func (w *wire) hangUp() { w.cutOnce.Do(func() { close(w.cut) }) }

// loseReply lets the store do what was asked, and then hangs up.
func (w *wire) loseReply() { w.onReply.Store(new(w.hangUp)) }

// swallowReply lets the store do what was asked, and leaves the client waiting.
func (w *wire) swallowReply() { w.onReply.Store(new(func() {})) }

// onCommitted swallows the replies to writes that end in COMMIT, and calls f when MySQL has answered that too.
func (w *wire) onCommitted(f func()) {
	// That answer is an OK packet of 11 bytes, whose status has neither of these flags.
	const size, inTransaction, moreResults = 11, 1, 8
	w.onReply.Store(new(func() {
		last := w.reply[max(0, len(w.reply)-size):]
		if len(last) == size && last[0] == size-4 && last[4] == 0 && last[7]&(inTransaction|moreResults) == 0 {
			f()
		}
	}))
}

// atCommit calls f before the transaction's COMMIT goes on, be it in this request or a later one.
// It is for a trap to call, and the first call in a transaction stands.
func (w *wire) atCommit(f func()) {
	if w.pending == nil {
		w.pending = f
	}
}

// drop loses the request, and leaves both ends waiting. It is for a trap to call.
func (w *wire) drop() { w.dropped = true }

// lateBy is well within the time that an instance takes to find out what a COMMIT did.
const lateBy = 200 * time.Millisecond

// arriveLate hangs up on the client at once, and lets the store have the request only later. It is for a trap to call.
func (w *wire) arriveLate() {
	close(w.left)
	time.Sleep(lateBy)
}

// trap acts on requests that match, before the store gets them.
type trap struct {
	match *regexp.Regexp
	act   func(n int64, w *wire) // n counts from 1
	seen  atomic.Int64
}

func newLink(t *testing.T, store string) *link {
	l := &link{}
	proxy := toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), "store", "127.0.0.1:0", store)
	for _, stream := range []string{"upstream", "downstream"} {
		added, err := proxy.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": "tap", "stream": %q}`, stream)))
		require.NoError(t, err)
		*added.Toxic.(*tap) = tap{link: l, requests: stream == "upstream"}
	}
	require.NoError(t, proxy.Start())
	l.addr, l.proxy = proxy.Listen, proxy
	t.Cleanup(func() {
		l.mend()
		proxy.Stop()
	})
	return l
}

// moveTo closes every connection, and has the link's address lead to another store.
func (l *link) moveTo(t *testing.T, store string) {
	require.NoError(t, l.proxy.Update(&toxiproxy.Proxy{Listen: l.addr, Upstream: store, Enabled: true}))
}

// onEach calls act for each request that matches, until mend or the next trap.
func (l *link) onEach(pattern string, act func(n int64, w *wire)) *trap {
	set := &trap{match: regexp.MustCompile(pattern), act: act}
	l.trap.Store(set)
	return set
}

// onNext calls act for the next request that matches. The channel closes when it has.
func (l *link) onNext(pattern string, act func(*wire)) <-chan struct{} {
	sprung := make(chan struct{})
	l.onEach(pattern, func(n int64, w *wire) {
		if n == 1 {
			act(w)
			close(sprung)
		}
	})
	return sprung
}

// hangUp closes every connection.
func (l *link) hangUp() {
	for w := range l.open.Range {
		w.(*wire).hangUp()
	}
}

func (l *link) mend() {
	l.trap.Store(nil)
	l.delay.Store(0)
	l.parted.Store(false)
}

// tap is the toxic on one direction of a link.
type tap struct {
	link     *link
	requests bool
}

func (p *tap) NewState() any {
	if p.requests {
		p.link.opening = &wire{cut: make(chan struct{}), left: make(chan struct{})}
		p.link.open.Store(p.link.opening, nil)
	}
	return p.link.opening
}

func (p *tap) Pipe(stub *toxics.ToxicStub) {
	w := stub.State.(*wire)
	p.relay(stub, w)
	if p.requests && isClosed(w.left) {
		time.Sleep(lateBy) // MySQL would drop the rest of a request whose connection has closed
	}
	p.link.open.Delete(w)
	stub.Close()
	for chunk := <-stub.Input; chunk != nil; {
		chunk = <-stub.Input // lets the link's reader end
	}
}

func (p *tap) relay(stub *toxics.ToxicStub, w *wire) {
	left := w.left
	if p.requests {
		left = nil
	}
	for {
		select {
		case <-w.cut:
			return
		case <-left:
			return
		case chunk := <-stub.Input:
			passes := chunk != nil && p.inspect(chunk.Data, w)
			for p.link.parted.Load() {
				time.Sleep(10 * time.Millisecond)
			}
			if chunk == nil || isClosed(w.cut) {
				return
			}
			if passes {
				time.Sleep(time.Until(chunk.Timestamp.Add(time.Duration(p.link.delay.Load()))))
				stub.Output <- chunk
			}
		}
	}
}

// inspect springs traps, and reports whether the data goes on.
func (p *tap) inspect(data []byte, w *wire) bool {
	if p.requests {
		if set := p.link.trap.Load(); set != nil && set.match.Match(data) {
			w.request = data
			set.act(set.seen.Add(1), w)
		}
		if f := w.pending; f != nil && bytes.HasSuffix(data, []byte("COMMIT")) {
			w.pending = nil
			f()
		}
		return !w.dropped
	}
	instead := w.onReply.Load()
	if instead != nil {
		w.reply = data
		(*instead)()
	}
	return instead == nil
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
