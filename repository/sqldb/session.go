package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// lockWaitSeconds ends a wait for a lock after its caller has given up, which MySQL would not notice.
	lockWaitSeconds = "2"
	// idleSeconds makes MySQL roll back the transaction of an instance that
	// vanished while it held a stock row. Add the 3 s that the gate's count lives, and the units are on sale within 10 s.
	// It is longer than the lock wait, so that the vanished instance's waiting transactions cannot get the row next.
	idleSeconds = "4"
	// primaryTrust is how long a connection is used before it asks again whether its server takes writes.
	primaryTrust = time.Second

	autocommit = "autocommit = 1"
)

// session is how a pool sets its connections up and keeps them on the primary.
type session struct {
	variables []string
	writable  string // a query that has a row only on a primary; "" if the server finds the primary itself
}

// session lists every variable that voucherd's statements rely on.
//
// time_zone is not one: times are DATETIME, which no zone converts. It must also stay as it is, since
// the migration lock is dated with NOW(), and is shared with releases that use the server's zone.
func (s server) session() session {
	transaction := "transaction_"
	if s.mariaDB && !s.atLeast(11, 1) {
		transaction = "tx_"
	}
	all := session{variables: []string{
		autocommit,
		transaction + "isolation = 'READ-COMMITTED'",
		"sql_mode = 'STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'",
		"sql_safe_updates = 0", "sql_big_selects = 1", "unique_checks = 1",
	}}
	if s.vitess {
		return all.with("sql_select_limit = DEFAULT", "workload = 'oltp'", "ddl_strategy = 'direct'")
	}
	// A switch reads as a number, or on some servers as a word.
	all.writable = "SELECT 1 FROM DUAL WHERE CONCAT(@@read_only, @@innodb_read_only, @@" + transaction + "read_only) REGEXP '^(0|OFF)+$'"
	return all.with("NAMES utf8mb4", "completion_type = 'NO_CHAIN'", "sql_auto_is_null = 0",
		"sql_select_limit = 18446744073709551615", // here DEFAULT would be the server's own limit
		"default_storage_engine = InnoDB")         // for goose's tables, which name none
}

// quickSession is for the connections that serve requests.
func (s server) quickSession() session {
	if s.vitess { // which has its own limits for both
		return s.session()
	}
	return s.session().with("innodb_lock_wait_timeout = "+lockWaitSeconds, "wait_timeout = "+idleSeconds)
}

// pipelineSession is quickSession for connections that run nothing but transactions, and so can spare each its BEGIN.
func (s server) pipelineSession() session {
	session := s.quickSession()
	session.variables[slices.Index(session.variables, autocommit)] = "autocommit = 0"
	return session
}

func (s session) with(variables ...string) session {
	s.variables = append(variables, s.variables...)
	return s
}

// sessionConnector sets a session up last, and so overrides the server's defaults, init_connect and the DSN.
type sessionConnector struct {
	driver.Connector
	session session
}

func (c sessionConnector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := opened.(mysqlConn)
	if _, err := conn.ExecContext(ctx, "SET "+strings.Join(c.session.variables, ", "), nil); err != nil {
		return nil, errors.Join(fmt.Errorf("set the session up: %w", err), conn.Close())
	}
	return &primaryConn{mysqlConn: conn, writable: c.session.writable, trusted: time.Now()}, nil
}

// mysqlConn is all that database/sql uses of the driver's connection.
type mysqlConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

// primaryConn leaves its pool once its server is read-only, so that a new connection follows the address to the
// new primary. The driver's RejectReadOnly would miss a connection that only reads, and hides a refused write's cause.
type primaryConn struct {
	mysqlConn
	writable string
	trusted  time.Time
}

// ResetSession is called each time that the connection is taken from its pool.
func (c *primaryConn) ResetSession(ctx context.Context) error {
	if err := c.mysqlConn.ResetSession(ctx); err != nil || c.writable == "" || time.Since(c.trusted) < primaryTrust {
		return err
	}
	if !c.takesWrites(ctx) {
		return driver.ErrBadConn
	}
	c.trusted = time.Now()
	return nil
}

func (c *primaryConn) takesWrites(ctx context.Context) bool {
	rows, err := c.QueryContext(ctx, c.writable, nil)
	if err != nil {
		return false
	}
	return errors.Join(rows.Next(make([]driver.Value, 1)), rows.Close()) == nil
}
