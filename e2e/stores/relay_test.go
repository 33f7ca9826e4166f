//go:build linux

package stores_test

import (
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// relay is an address that can move to another server. Open connections stay where they are, as after a change in DNS.
type relay struct {
	addr   string
	target atomic.Pointer[string]
	// onRequest sees what a client sends. What it returns, if not nil, runs in place of the reply.
	onRequest func(request []byte) func()
}

func newRelay(t *testing.T, target string, onRequest func([]byte) func()) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	r := &relay{addr: listener.Addr().String(), onRequest: onRequest}
	r.moveTo(target)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.pass(client)
		}
	}()
	return r
}

func (r *relay) moveTo(target string) { r.target.Store(&target) }

func (r *relay) pass(client net.Conn) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("tcp", *r.target.Load())
	if err != nil {
		return
	}
	var instead atomic.Pointer[func()]
	go func() {
		defer func() { _ = server.Close() }()
		_, _ = io.Copy(writer(func(request []byte) (int, error) {
			if r.onRequest != nil {
				instead.Store(new(r.onRequest(request)))
			}
			return server.Write(request)
		}), client)
	}()
	_, _ = io.Copy(writer(func(reply []byte) (int, error) {
		if act := instead.Load(); act != nil && *act != nil {
			(*act)()
			return 0, io.ErrClosedPipe
		}
		return client.Write(reply)
	}), server)
}

type writer func([]byte) (int, error)

func (w writer) Write(p []byte) (int, error) { return w(p) }
