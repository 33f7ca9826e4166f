// Package repository holds every SQL statement, Redis key and Lua script of the server, but for
// those of pkg/idworker. There is a package for each subject. They share the connections in sqldb and cache.
package repository

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/redis/go-redis/v9"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// mysqlUnavailable are the errors of a server that is full, stopping, stalled or read-only.
var mysqlUnavailable = []uint16{
	1040, 1203, // too many connections
	1053, 1927, 4031, // shutting down, connection killed, idle too long
	1205, 1213, // lock wait timed out, deadlock
	1317, 3024, // interrupted
	1290, 1836, // read-only, as during a failover
	2002, 2003, 2006, 2013, // Vitess cannot reach a shard
}

// redisUnavailable start the replies of a Redis that is loading, full or failing over.
var redisUnavailable = []string{"LOADING", "READONLY", "CLUSTERDOWN", "MASTERDOWN", "TRYAGAIN", "MOVED", "ASK", "BUSY",
	"NOREPLICAS", "OOM", "MISCONF", "ERR max number of clients"}

// Unavailable reports whether err means that a store did not serve the call,
// rather than that the call was wrong.
func Unavailable(err error) bool {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return slices.Contains(mysqlUnavailable, e.Number) || errors.Is(err, sqldb.ErrUnknownOutcome)
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code()&0xff == sqlite3.SQLITE_BUSY || e.Code() == sqlite3.SQLITE_INTERRUPT
	}
	if e, ok := errors.AsType[redis.Error](err); ok {
		return slices.ContainsFunc(redisUnavailable, func(p string) bool { return strings.HasPrefix(e.Error(), p) })
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return true
	}
	for _, known := range []error{
		context.DeadlineExceeded, context.Canceled, io.EOF, io.ErrUnexpectedEOF, sqldb.ErrUnknownOutcome, sqldb.ErrLostRace,
		mysql.ErrInvalidConn, driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone,
	} {
		if errors.Is(err, known) {
			return true
		}
	}
	// go-redis has no type for its pool's and its Sentinels' errors.
	return err != nil && strings.Contains(err.Error(), "redis: ")
}
