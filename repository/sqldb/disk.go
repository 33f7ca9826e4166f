package sqldb

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"gorm.io/gorm"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDisk marks a write that the store's disk did not take.
var ErrDisk = errors.New("the disk is full or failing")

// mysqlDiskErrors are the ways in which MySQL and MariaDB say so.
var mysqlDiskErrors = []uint16{
	3, 1026, // cannot write a file
	1021, 1114, 3675, // the disk or a table is full
	1598, // cannot write the binary log
}

// disk remembers the last write that it refused. Reads go on working then, so they cannot tell.
type disk struct {
	name    string // whose it is
	refused atomic.Pointer[refusedWrite]
}

type refusedWrite struct {
	err  error
	time time.Time
}

// note returns err, which it marks and remembers if the disk is its cause.
func (d *disk) note(err error) error {
	if err == nil || errors.Is(err, ErrDisk) || !isDiskError(err) {
		return err
	}
	err = fmt.Errorf("%s: %w: %w", d.name, ErrDisk, err)
	d.refused.Store(&refusedWrite{err, time.Now()})
	return err
}

func isDiskError(err error) bool {
	const fromEngine, noSpace = 1030, "error 28" // the storage engine passes ENOSPC on
	return isMySQLError(err, mysqlDiskErrors...) || isMySQLError(err, fromEngine) && strings.Contains(err.Error(), noSpace) ||
		isSQLiteError(err, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) // a quota gives the latter
}

// watch has the disk note the error of each of the pool's writes.
func (d *disk) watch(pool *gorm.DB) error {
	const name = "voucherd:disk"
	note, on := func(statement *gorm.DB) { statement.Error = d.note(statement.Error) }, pool.Callback()
	return errors.Join(on.Create().Register(name, note), on.Update().Register(name, note),
		on.Delete().Register(name, note), on.Raw().Register(name, note))
}
