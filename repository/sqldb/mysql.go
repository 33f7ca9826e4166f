package sqldb

import (
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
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
	// maxIdleTime retires an idle connection before MySQL does.
	maxIdleTime = 2 * time.Second
)

// WithTLS replaces whatever the DSN says of TLS, unless settings is nil.
func WithTLS(settings *tls.Config) mysql.Option {
	return func(cfg *mysql.Config) error {
		if settings != nil {
			cfg.TLS, cfg.AllowFallbackToPlaintext = settings, false
		}
		return nil
	}
}

// OpenMySQL connects to MySQL, MariaDB or Vitess, overriding those of dsn's options that voucherd relies on.
func OpenMySQL(ctx context.Context, dsn string, maxConns int, options ...mysql.Option) (*DB, error) {
	cfg, err := mysql.ParseDSN(dsn)
	if err != nil {
		return nil, errors.New("it is not a go-sql-driver DSN")
	}
	cfg.ParseTime, cfg.Loc, cfg.InterpolateParams, cfg.ClientFoundRows = true, time.UTC, true, true
	cfg.Timeout, cfg.Logger, cfg.MultiStatements, cfg.ColumnsWithAlias = DialTimeout, &mysql.NopLogger{}, false, false
	if err := cfg.Apply(append(options, mysql.Charset("utf8mb4", ""), mysql.TimeTruncate(0))...); err != nil {
		return nil, err
	}
	server, err := askServer(ctx, cfg)
	if err == nil {
		err = server.checkVersion()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use MySQL at %s: %w", cfg.Addr, err)
	}
	db := &DB{schema: migrations.Target{MySQL: true}, disk: &disk{name: "MySQL at " + cfg.Addr}, reportQueue: newReportQueue()}
	if server.vitess {
		db.schema.Qualifier = "main."
	} else if cfg.DBName == "" {
		return nil, errors.New("it names no database: end it with /voucherd, for example")
	}

	quick := cfg.Clone()
	quick.ReadTimeout, quick.WriteTimeout = ioTimeout, ioTimeout
	pipelined := quick.Clone()
	pipelined.MultiStatements = true
	var errs [5]error
	db.writer, errs[0] = db.mysqlPool(quick, server.quickSession(), maxConns+keptConns)
	db.batches, errs[1] = db.mysqlPool(pipelined, server.pipelineSession(), maxConns/2)
	db.reports, errs[2] = db.mysqlReportPool(cfg, server)
	db.spare, errs[3] = db.mysqlPool(cfg, server.session(), 1)
	db.waiters, errs[4] = db.mysqlPool(pipelined, server.pipelineSession(), maxConns/2)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.reader = db.writer
	db.schema.DB, err = db.reports.DB()
	return db, err
}

func (db *DB) mysqlPool(cfg *mysql.Config, session session, size int) (*gorm.DB, error) {
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}
	pool := openPool(sessionConnector{connector, session}, size)
	var conns gorm.ConnPool = pool
	if cfg.MultiStatements {
		conns = pipelinePool{pool}
	}
	return db.addPool(pool, gormmysql.New(gormmysql.Config{Conn: conns, SkipInitializeWithVersion: true}))
}

func (db *DB) mysqlReportPool(cfg *mysql.Config, server server) (*gorm.DB, error) {
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}
	reports := reportConnector{Connector: sessionConnector{connector, server.session()}}
	if !server.vitess {
		reports.killer = openPool(reports.Connector, 1)
	}
	pool := openPool(reports, reportConns)
	return db.addPool(pool, gormmysql.New(gormmysql.Config{Conn: pool, SkipInitializeWithVersion: true}))
}

func openPool(connector driver.Connector, size int) *sql.DB {
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(maxIdleTime)
	return pool
}
