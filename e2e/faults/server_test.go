//go:build linux

package faults_test

import (
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/harness"
)

func TestStartWarnsWhenCommitsAreNotDurable(t *testing.T) {
	s := useStack(t, "mysql")
	stores := harness.Stores{SQL: harness.OpenSQL(t, s.config)}
	startLog := func() string {
		log := spawn(t, s.Settings...).Stderr
		require.Eventually(t, func() bool { return strings.Contains(log.String(), "serving") }, longWait, 10*time.Millisecond)
		return log.String()
	}
	assert.NotContains(t, startLog(), "durable")
	for _, setting := range []string{"innodb_flush_log_at_trx_commit=0", "innodb_flush_log_at_trx_commit=2", "sync_binlog=0"} {
		stores.Exec(t, "SET GLOBAL "+setting)
		restore := undo(t, func() {
			_, err := stores.SQL.Exec("SET GLOBAL innodb_flush_log_at_trx_commit = 1, GLOBAL sync_binlog = 1")
			require.NoError(t, err)
		})
		assert.Regexp(t, "WARN .*not durable.*"+setting, startLog())
		restore()
	}
}

const loginHead = "POST /user/login HTTP/1.1\r\nHost: test\r\n"

func TestSlowRequestsAreCutOff(t *testing.T) {
	harness.NeedStack(t)
	t.Parallel()
	p := spawn(t, "VOUCHERD_DEMO=false")
	var clients sync.WaitGroup
	for _, c := range []struct {
		name, start, drip string
		limit             time.Duration
	}{
		{"silence", "", "", 5 * time.Second},
		{"slow headers", loginHead, "A: b\r\n", 5 * time.Second},
		{"a slow body", loginHead + "Content-Length: 1000\r\n\r\n{", " ", 10 * time.Second},
		{"a slow body that no route reads", "GET /healthz HTTP/1.1\r\nHost: test\r\nContent-Length: 1000\r\n\r\n", " ", 10 * time.Second},
	} {
		began := time.Now()
		conn, err := openKept(t, p)
		require.NoError(t, err)
		clients.Go(func() { drip(conn, c.start, c.drip) })
		clients.Go(func() {
			defer func() { _ = conn.Close() }()
			_ = conn.SetReadDeadline(began.Add(c.limit + 3*time.Second))
			_, err := io.Copy(io.Discard, conn)
			assert.NotErrorIs(t, err, os.ErrDeadlineExceeded, "%s is not cut off", c.name)
			assert.GreaterOrEqual(t, time.Since(began), c.limit, "%s is cut off early", c.name)
		})
	}
	clients.Wait()
}

func drip(conn net.Conn, start, drop string) {
	for _, err := io.WriteString(conn, start); err == nil; _, err = io.WriteString(conn, drop) {
		time.Sleep(200 * time.Millisecond)
	}
}

// None of these requests is ever finished, so the refusal cannot have waited for the rest.
func TestOversizedRequestsAreRefusedAtOnce(t *testing.T) {
	harness.NeedStack(t)
	p := spawn(t, "VOUCHERD_DEMO=false")
	for name, c := range map[string]struct {
		start  string
		status int
	}{
		"headers":         {loginHead + "A: " + strings.Repeat("b", 32<<10), http.StatusRequestHeaderFieldsTooLarge},
		"a declared body": {loginHead + "Content-Length: 1000000000\r\n\r\n{", http.StatusRequestEntityTooLarge},
		"a chunked body":  {loginHead + "Transfer-Encoding: chunked\r\n\r\n3b9aca00\r\n" + strings.Repeat(" ", 400<<10), http.StatusRequestEntityTooLarge},
	} {
		conn, err := openKept(t, p)
		require.NoError(t, err)
		require.NoError(t, conn.SetDeadline(time.Now().Add(4*time.Second)))
		go func() { _, _ = io.WriteString(conn, c.start) }()
		response, err := http.ReadResponse(conn.replies, nil)
		require.NoError(t, err, name)
		assert.Equal(t, c.status, response.StatusCode, name)
		assert.True(t, response.Close, "%s: the connection stays open", name)
		_ = response.Body.Close()
	}
}
