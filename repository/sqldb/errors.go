package sqldb

import (
	"errors"

	"github.com/go-sql-driver/mysql"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrUnknownOutcome wraps a failed COMMIT, which may have taken effect.
var ErrUnknownOutcome = errors.New("the outcome of COMMIT is unknown")

// ErrLostRace makes a transaction start again, because another one inserted the same row first.
var ErrLostRace = errors.New("lost a race for a new row")

const (
	mysqlDuplicate = 1062
	mysqlDeadlock  = 1213
)

// IsDuplicate reports whether a primary or unique key refused a row.
func IsDuplicate(err error) bool {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() == sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY || e.Code() == sqlite3.SQLITE_CONSTRAINT_UNIQUE
	}
	return isMySQLError(err, mysqlDuplicate)
}

func isMySQLError(err error, number uint16) bool {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && e.Number == number
}

// RetryIfDuplicate turns a duplicate key into ErrLostRace, so that the transaction runs again and finds the row.
func RetryIfDuplicate(err error) error {
	if IsDuplicate(err) {
		return ErrLostRace
	}
	return err
}
