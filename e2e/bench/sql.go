package main

import (
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

const databasePrefix = "bench_"

// newDatabase returns a connection for planting rows, which skips the binary log, and the DSN for a server.
func (b *bench) newDatabase(name string) (db *sql.DB, dsn string) {
	cfg := must(mysql.ParseDSN(b.stack["VOUCHERD_DATABASE_DSN"]))
	cfg.DBName = databasePrefix + name
	must(b.mysql.ExecContext(b.ctx, "CREATE DATABASE `"+cfg.DBName+"`"))
	dsn, cfg.Params = cfg.FormatDSN(), map[string]string{"sql_log_bin": "0", "transaction_isolation": "'READ-COMMITTED'"}
	return must(sql.Open("mysql", cfg.FormatDSN())), dsn
}

func (b *bench) mysqlStatus(name string) (n int) {
	check(b.mysql.QueryRowContext(b.ctx, "SHOW GLOBAL STATUS LIKE '"+name+"'").Scan(&name, &n))
	return n
}

func (s *site) exec(format string, args ...any) {
	must(s.sql.ExecContext(s.ctx, fmt.Sprintf(format, args...)))
}

// column returns the values of a query that selects one.
func column[T any](s *site, query string) (values []T) {
	rows, err := s.sql.QueryContext(s.ctx, query)
	check(err)
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var value T
		check(rows.Scan(&value))
		values = append(values, value)
	}
	check(rows.Err())
	return values
}

// insert runs a statement with count rows in place of its %s, some thousands at a time.
func (s *site) insert(statement string, count int, row func(i int) string) {
	const atOnce = 5000
	for first := 0; first < count; first += atOnce {
		rows := make([]string, min(atOnce, count-first))
		for i := range rows {
			rows[i] = row(first + i)
		}
		s.exec(statement, "("+strings.Join(rows, "),(")+")")
	}
}

// literal writes a time as the site's database stores it.
func (s *site) literal(t time.Time) string {
	if s.kind == siteEmbedded {
		return t.UTC().Format("'2006-01-02 15:04:05-07:00'")
	}
	return t.UTC().Format("'2006-01-02 15:04:05'")
}
