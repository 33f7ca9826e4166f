package sqldb

import (
	"errors"
	"regexp"
	"slices"

	"github.com/go-sql-driver/mysql"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrUnknownOutcome wraps a failed COMMIT, which may have taken effect.
var ErrUnknownOutcome = errors.New("the outcome of COMMIT is unknown")

// ErrLostRace makes a transaction start again, because another one inserted the same row first.
var ErrLostRace = errors.New("lost a race for a new row")

// ErrNothingToWrite makes a transaction succeed with ROLLBACK, whose outcome, unlike a COMMIT's, is never in doubt.
var ErrNothingToWrite = errors.New("the transaction has nothing to write")

const (
	mysqlDuplicate = 1062
	mysqlDeadlock  = 1213
	mysqlNoWait    = 3572
	mariaDBNoWait  = 1205
)

// failedCommit is ErrUnknownOutcome with its cause.
type failedCommit struct{ cause error }

func (e failedCommit) Error() string   { return ErrUnknownOutcome.Error() + ": " + e.cause.Error() }
func (e failedCommit) Unwrap() []error { return []error{ErrUnknownOutcome, e.cause} }

// CommitCause takes ErrUnknownOutcome off err, for a caller who has found that the COMMIT took no effect.
func CommitCause(err error) error {
	if failed, ok := errors.AsType[failedCommit](err); ok {
		return failed.cause
	}
	return err
}

// IsDuplicate reports whether a primary or unique key refused a row.
func IsDuplicate(err error) bool {
	return isMySQLError(err, mysqlDuplicate) || isSQLiteError(err, sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY, sqlite3.SQLITE_CONSTRAINT_UNIQUE)
}

// primaryKey is how a duplicate's message names that key. MySQL puts the table before it, and MariaDB does not.
var primaryKey = regexp.MustCompile(`'(\w+\.)?PRIMARY'`)

// IsDuplicateID reports whether it was the primary key that refused a row.
func IsDuplicateID(err error) bool {
	return isMySQLError(err, mysqlDuplicate) && primaryKey.MatchString(err.Error()) || isSQLiteError(err, sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY)
}

// RetryIfDuplicate turns a duplicate key into ErrLostRace, so that the transaction runs again and finds the row.
func RetryIfDuplicate(err error) error {
	if IsDuplicate(err) {
		return ErrLostRace
	}
	return err
}

// isRejectedWrite reports whether MySQL refused a statement for its values, a constraint or a trigger, which it never does to COMMIT.
func isRejectedWrite(err error) bool {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains([]string{"22", "23", "45"}, string(e.SQLState[:2]))
}

func isMySQLError(err error, numbers ...uint16) bool {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, e.Number)
}

// isSQLiteError takes extended codes, and primary ones, each of which stands for its whole family.
func isSQLiteError(err error, codes ...int) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && (slices.Contains(codes, e.Code()) || slices.Contains(codes, e.Code()&0xff))
}
