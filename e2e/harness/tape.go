package harness

import (
	"context"
	"net"
	"strings"
	"sync"

	"github.com/go-sql-driver/mysql"

	"github.com/voucherd/voucherd/config"
)

// Tape keeps the queries that a server really sends to MySQL. On SQLite it stays empty.
type Tape struct {
	mu      sync.Mutex
	queries []string
}

// Attach is a tweak for Start. Only the tape that was attached last gets new connections.
func (tape *Tape) Attach(cfg *config.Config) {
	mysql.RegisterDialContext("taped", func(ctx context.Context, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
		return tapedConn{conn, tape}, err
	})
	cfg.Database.DSN = strings.Replace(cfg.Database.DSN, "@tcp(", "@taped(", 1)
}

// Take returns the queries since the last call. One query may hold several statements.
func (tape *Tape) Take() []string {
	tape.mu.Lock()
	defer tape.mu.Unlock()
	taken := tape.queries
	tape.queries = nil
	return taken
}

type tapedConn struct {
	net.Conn
	tape *Tape
}

func (c tapedConn) Write(packet []byte) (int, error) {
	const header, comQuery = 4, 3
	if len(packet) > header && packet[header] == comQuery {
		c.tape.mu.Lock()
		c.tape.queries = append(c.tape.queries, string(packet[header+1:]))
		c.tape.mu.Unlock()
	}
	return c.Conn.Write(packet)
}
