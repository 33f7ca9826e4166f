package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// server is what a MySQL-like server says it is.
type server struct {
	version         string
	mariaDB, vitess bool
}

func askServer(ctx context.Context, cfg *mysql.Config) (server, error) {
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return server{}, err
	}
	pool := sql.OpenDB(connector)
	defer func() { _ = pool.Close() }()
	ctx, cancel := context.WithTimeout(ctx, DialTimeout)
	defer cancel()
	var version string
	err = pool.QueryRowContext(ctx, "SELECT @@version LIMIT 1").Scan(&version) // LIMIT overrides sql_select_limit
	return serverOf(version), err
}

func serverOf(version string) server {
	return server{version, strings.Contains(version, "MariaDB"), strings.Contains(version, "Vitess")}
}

// checkVersion refuses a server that lacks JSON_TABLE, which only a crowd would find out.
func (s server) checkVersion() error {
	if s.vitess || s.mariaDB && s.atLeast(10, 6) || !s.mariaDB && s.atLeast(8, 0) { // Vitess gives whatever number it is told to
		return nil
	}
	return fmt.Errorf("its version is %s, and voucherd needs MySQL 8.0 or MariaDB 10.6, or later", s.version)
}

func (s server) atLeast(major, minor int) bool {
	var hasMajor, hasMinor int
	// A proxy may pass on the prefix with which MariaDB greets old clients. What is no number counts as 0.
	_, _ = fmt.Sscanf(strings.TrimPrefix(s.version, "5.5.5-"), "%d.%d", &hasMajor, &hasMinor)
	return hasMajor > major || hasMajor == major && hasMinor >= minor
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
