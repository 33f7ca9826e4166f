package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/migrations"
)

const (
	// DialTimeout bounds connecting to a server.
	DialTimeout = 3 * time.Second
	// ioTimeout frees a connection that hangs in COMMIT, which no context can end.
	ioTimeout = 3 * time.Second
	// lockWaitSeconds ends a wait for a lock after its caller has given up, which MySQL would not notice.
	lockWaitSeconds = "2"
	// idleSeconds makes MySQL roll back the transaction of an instance that
	// vanished while it held a stock row. Add the 3 s that the gate's count lives, and the units are on sale within 10 s.
	// It is longer than the lock wait, so that the vanished instance's waiting transactions cannot get the row next.
	idleSeconds = "4"
	// maxIdleTime retires an idle connection before MySQL does.
	maxIdleTime = 2 * time.Second
	// reportConns bounds how many long statements run beside the sales.
	reportConns = 4
)

// OpenMySQL connects to MySQL, MariaDB or Vitess, adding the parameters that voucherd needs to dsn.
func OpenMySQL(ctx context.Context, dsn string, maxConns int) (*DB, error) {
	cfg, err := mysql.ParseDSN(dsn)
	if err != nil {
		return nil, errors.New("it is not a go-sql-driver DSN")
	}
	cfg.ParseTime, cfg.Loc, cfg.InterpolateParams, cfg.ClientFoundRows = true, time.UTC, true, true
	cfg.Timeout, cfg.Logger, cfg.MultiStatements = DialTimeout, &mysql.NopLogger{}, false
	if err := cfg.Apply(mysql.Charset("utf8mb4", "")); err != nil {
		return nil, err
	}
	version, err := serverVersion(ctx, cfg)
	if err != nil {
		return nil, fmt.Errorf("cannot use MySQL at %s: %w", cfg.Addr, err)
	}
	db := &DB{schema: migrations.Target{MySQL: true}}
	if cfg.Params == nil {
		cfg.Params = map[string]string{}
	}
	isolation := "transaction_isolation"
	switch {
	case strings.Contains(version, "Vitess"):
		db.schema.Qualifier = "main."
	case cfg.DBName == "":
		return nil, errors.New("it names no database: end it with /voucherd, for example")
	case strings.Contains(version, "MariaDB"):
		isolation = "tx_isolation"
	}
	cfg.Params[isolation] = "'READ-COMMITTED'"

	quick := cfg.Clone()
	quick.ReadTimeout, quick.WriteTimeout = ioTimeout, ioTimeout
	if !db.IsSharded() { // Vitess has its own limits for both
		quick.Params["innodb_lock_wait_timeout"], quick.Params["wait_timeout"] = lockWaitSeconds, idleSeconds
	}
	pipelined := quick.Clone()
	pipelined.MultiStatements = true
	var errs [4]error
	db.writer, errs[0] = db.mysqlPool(quick, maxConns)
	db.pipelines, errs[1] = db.mysqlPool(pipelined, maxConns/2)
	db.reports, errs[2] = db.mysqlPool(cfg, reportConns)
	db.spare, errs[3] = db.mysqlPool(cfg, 1)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.reader = db.writer
	db.schema.DB, err = db.reports.DB()
	return db, err
}

func (db *DB) mysqlPool(cfg *mysql.Config, size int) (*gorm.DB, error) {
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(maxIdleTime)
	var conns gorm.ConnPool = newSharedPool(pool, size)
	if cfg.MultiStatements {
		conns = pipelinePool{pool}
	}
	return db.addPool(pool, gormmysql.New(gormmysql.Config{Conn: conns, SkipInitializeWithVersion: true}))
}

func serverVersion(ctx context.Context, cfg *mysql.Config) (version string, err error) {
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return "", err
	}
	pool := sql.OpenDB(connector)
	defer func() { _ = pool.Close() }()
	ctx, cancel := context.WithTimeout(ctx, DialTimeout)
	defer cancel()
	err = pool.QueryRowContext(ctx, "SELECT @@version").Scan(&version)
	return version, err
}

// DurabilityGaps names the server's settings under which a crash can lose a commit.
func (db *DB) DurabilityGaps(ctx context.Context) ([]string, error) {
	if !db.IsMySQL() {
		return nil, nil
	}
	var flush, binlog, syncBinlog int
	row := db.Read(ctx).Raw("SELECT @@global.innodb_flush_log_at_trx_commit, @@global.log_bin, @@global.sync_binlog").Row()
	if err := row.Scan(&flush, &binlog, &syncBinlog); err != nil {
		return nil, err
	}
	var gaps []string
	if flush == 0 || flush == 2 {
		gaps = append(gaps, fmt.Sprintf("innodb_flush_log_at_trx_commit=%d", flush))
	}
	if binlog == 1 && syncBinlog != 1 {
		gaps = append(gaps, fmt.Sprintf("sync_binlog=%d", syncBinlog))
	}
	return gaps, nil
}
