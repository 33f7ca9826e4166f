// Package repository holds every SQL statement, Redis key and Lua script of the server, but for
// those of pkg/idworker. There is a package for each subject. They share the connections in sqldb and cache.
package repository

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"regexp"
	"slices"
	"syscall"

	"github.com/go-sql-driver/mysql"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// mysqlUnavailable are the errors of a server that is overloaded, stopping, stalled or read-only.
var mysqlUnavailable = []uint16{
	1040, 1203, 1226, // too many connections, or a user's limit is reached
	1037, 1041, 1135, 1637, // out of memory, threads or transaction slots
	1053, 1927, 3169, 4031, // shutting down, connection killed, idle too long
	1158, 1159, 1160, 1161, // the network failed
	1205, 1213, 3101, // lock wait timed out, deadlock, a conflict in a replication group
	1180, 1317, 1969, 3024, // COMMIT failed, or a statement was interrupted
	1290, 1792, 1836, 1874, // read-only, as during a failover
	1047, 3032, 3168, // out of its cluster, or offline
	2002, 2003, 2006, 2013, // Vitess cannot reach a shard
}

// vitessOther is the number of every Vitess error that has no MySQL one, whether it will pass or not.
const vitessOther = 1105

// vitessUnavailable are those of a shard that is failing over, restarting or being moved.
var vitessUnavailable = regexp.MustCompile(`code = Unavailable|VT1400[1-3]|VT15001|no healthy tablet|no available tablet|` +
	`primary is not serving|is being resharded|shards are not available|shard is missing|enforce denied tables|` +
	`buffer (is )?full|before failover finished|in state (NOT_SERVING|SHUTTING_DOWN)|(wrong|invalid) tablet type|` +
	`tx engine can't accept|tabletserver is shutdown`)

var unavailable = []error{
	context.DeadlineExceeded, context.Canceled, io.EOF, io.ErrUnexpectedEOF, syscall.ENOSPC, syscall.EDQUOT, cache.ErrDown,
	sqldb.ErrUnknownOutcome, sqldb.ErrLostRace, sqldb.ErrDisk, mysql.ErrInvalidConn, driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone,
}

// Unavailable reports whether err means that a store did not serve the call and
// may do so later, rather than that the call or the set-up is wrong.
func Unavailable(err error) bool {
	if slices.ContainsFunc(unavailable, func(known error) bool { return errors.Is(err, known) }) {
		return true
	}
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return slices.Contains(mysqlUnavailable, e.Number) || e.Number == vitessOther && vitessUnavailable.MatchString(e.Message)
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code()&0xff == sqlite3.SQLITE_BUSY || e.Code() == sqlite3.SQLITE_INTERRUPT
	}
	// A file's error, such as a denied permission, would pass for a net.Error through its Errno.
	if errors.As(err, new(*fs.PathError)) || errors.As(err, new(*os.LinkError)) {
		return false
	}
	return errors.As(err, new(net.Error))
}
