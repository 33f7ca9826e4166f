package importer

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// errSourceDSN quotes nothing, since any part of a malformed DSN may be the password.
var errSourceDSN = errors.New("it is not a DSN such as user:password@tcp(host:3306)/hmdp")

// source is a snapshot of an hm-dianping database, held by a read-only transaction.
type source struct {
	Rows        map[string]int64 // by table
	Fingerprint string           // of the data, wherever it is served from
	Missing     []string         // hm-dianping's tables that it lacks
	Foreign     []string         // its tables and columns that are not hm-dianping's
	UTCOffset   time.Duration    // of its sessions' clock

	pool   *sql.DB
	conn   *sql.Conn
	tokens []string // pairs of a sourceQuery's {token} and its SQL
}

// openSource connects to hm-dianping's database and checks that it can be imported.
func openSource(ctx context.Context, dsn string) (*source, error) {
	cfg, err := mysql.ParseDSN(dsn)
	if err != nil || cfg.DBName == "" || strings.Contains(cfg.DBName+cfg.Addr, "@") || !slices.Contains([]string{"tcp", "tcp4", "tcp6", "unix"}, cfg.Net) {
		return nil, errSourceDSN
	}
	cfg.ParseTime, cfg.ColumnsWithAlias, cfg.Timeout, cfg.Logger = false, false, sqldb.DialTimeout, &mysql.NopLogger{}
	if err := cfg.Apply(mysql.Charset("utf8mb4", "")); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}
	s := &source{pool: sql.OpenDB(connector)}
	if err := s.open(ctx); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("%s/%s: %w", cfg.Addr, cfg.DBName, err)
	}
	return s, nil
}

func (s *source) open(ctx context.Context) (err error) {
	greeting, cancel := context.WithTimeout(ctx, 5*sqldb.DialTimeout)
	defer cancel()
	if s.conn, err = s.pool.Conn(greeting); err != nil {
		return err
	}
	for _, statement := range []string{
		"SET SESSION net_write_timeout = 3600", // a result waits while the target writes
		"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
		"START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY",
	} {
		if _, err := s.conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	if err := s.inspect(ctx); err != nil {
		return err
	}
	if s.Rows, s.Fingerprint, err = s.survey(ctx); err != nil {
		return err
	}
	var shop, voucher, offset int64
	err = s.conn.QueryRowContext(ctx, s.expand(sourceQuery(`SELECT
		GREATEST(`+highest("id", "tb_shop")+`, `+highest("shop_id", "tb_voucher")+`, `+highest("shop_id", "tb_blog")+`) + 1,
		GREATEST(`+highest("id", "tb_voucher")+`, `+highest("voucher_id", "tb_seckill_voucher")+`, `+highest("voucher_id", "tb_voucher_order")+`) + 1,
		TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())`))).Scan(&shop, &voucher, &offset)
	s.tokens = append(s.tokens, "{shop}", strconv.FormatInt(shop, 10), "{voucher}", strconv.FormatInt(voucher, 10))
	s.UTCOffset = time.Duration(offset) * time.Second
	return err
}

func highest(column, table string) string {
	return "0, (SELECT IFNULL(MAX(CAST(" + column + " AS SIGNED)), 0) FROM {" + table + "} t)"
}

// inspect compares the source's tables and columns with hm-dianping's.
func (s *source) inspect(ctx context.Context) error {
	found := map[string][]string{}
	err := s.Each(ctx, `SELECT table_name AS t, LOWER(column_name) AS c FROM information_schema.columns
		WHERE table_schema = DATABASE() ORDER BY ordinal_position`, func(row sourceRow) error {
		found[row["t"]] = append(found[row["t"]], row["c"])
		return nil
	})
	switch {
	case err != nil:
		return err
	case found["tb_voucher_shop"] != nil && found["tb_setting"] != nil:
		return errors.New("this database is voucherd's own: give hm-dianping's DSN, and set database.dsn to the target")
	case found["tb_user"] == nil:
		return errors.New("this database has no tb_user that the login may read, so it does not look like hm-dianping's")
	}
	for _, table := range slices.Sorted(maps.Keys(found)) {
		if sourceColumns[table] == nil {
			s.Foreign = append(s.Foreign, table)
		}
	}
	for _, table := range slices.Sorted(maps.Keys(sourceColumns)) {
		if err := s.checkColumns(table, found[table]); err != nil {
			return err
		}
	}
	return nil
}

// checkColumns refuses a table that lacks a column, and notes what is missing or foreign.
func (s *source) checkColumns(table string, columns []string) error {
	wanted := sourceColumns[table]
	if columns == nil {
		s.Missing = append(s.Missing, table)
		s.tokens = append(s.tokens, "{"+table+"}", "(SELECT 0 AS `"+strings.Join(wanted, "`, 0 AS `")+"` FROM DUAL WHERE FALSE)")
		return nil
	}
	s.tokens = append(s.tokens, "{"+table+"}", table)
	for _, column := range wanted {
		if !slices.Contains(columns, column) {
			return fmt.Errorf("%s has no column %s: add it, to a copy of the database if need be", table, column)
		}
	}
	for _, column := range columns {
		if !slices.Contains(wanted, column) {
			s.Foreign = append(s.Foreign, table+"."+column)
		}
	}
	return nil
}

// survey counts and checksums every table, and refuses IDs that could not be kept.
func (s *source) survey(ctx context.Context) (rows map[string]int64, fingerprint string, err error) {
	rows = map[string]int64{}
	digest := sha256.New()
	for _, table := range slices.Sorted(maps.Keys(sourceColumns)) {
		var sums []string
		for _, column := range sourceColumns[table] {
			sums = append(sums, "IFNULL(CRC32("+cell("t", column)+"), '')")
		}
		key := sourceColumns[table][0]
		var count, keys int64
		var sum string
		err := s.conn.QueryRowContext(ctx, s.expand(sourceQuery(fmt.Sprintf(
			"SELECT COUNT(*), COUNT(IF(%s BETWEEN 1 AND %d, 1, NULL)), IFNULL(SUM(CRC32(CONCAT_WS(',', %s))), 0) FROM {%s} t",
			key, int64(math.MaxInt64-1), strings.Join(sums, ", "), table)))).Scan(&count, &keys, &sum)
		if err != nil {
			return nil, "", fmt.Errorf("read %s: %w", table, err)
		}
		if keys != count {
			return nil, "", fmt.Errorf("%s has %d rows whose %s is not a positive 63-bit number: renumber or delete them", table, count-keys, key)
		}
		rows[table] = count
		fmt.Fprintln(digest, table, count, sum)
	}
	return rows, fmt.Sprintf("%x", digest.Sum(nil)), nil
}

func (s *source) expand(query sourceQuery) string {
	return strings.NewReplacer(s.tokens...).Replace(string(query))
}

// Each streams the query's rows to fn, which must not keep the map.
func (s *source) Each(ctx context.Context, query sourceQuery, fn func(sourceRow) error) error {
	// Cancelling drops the connection at once. Closing the rows would first read them all.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := s.conn.QueryContext(ctx, s.expand(query))
	if err != nil {
		return fmt.Errorf("read the source: %w", err)
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for row := (sourceRow{}); rows.Next(); clear(row) {
		if err := rows.Scan(targets...); err != nil {
			return fmt.Errorf("read the source: %w", err)
		}
		for i, value := range values {
			if value.Valid {
				row[columns[i]] = value.String
			}
		}
		if err := fn(row); err != nil {
			cancel()
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("read the source: %w", err)
	}
	return nil
}

// Changed leaves the snapshot, and reports whether the source has changed since it was taken.
func (s *source) Changed(ctx context.Context) (bool, error) {
	if _, err := s.conn.ExecContext(ctx, "START TRANSACTION READ ONLY"); err != nil {
		return false, err
	}
	_, now, err := s.survey(ctx)
	return now != s.Fingerprint, err
}

// Close disconnects.
func (s *source) Close() error {
	if s.conn != nil {
		_ = s.conn.Close()
	}
	return s.pool.Close()
}

// sameDatabase reports whether two DSNs plainly name one database.
func sameDatabase(a, b string) bool {
	first, errA := mysql.ParseDSN(a)
	second, errB := mysql.ParseDSN(b)
	return errA == nil && errB == nil && first.DBName != "" && first.Addr == second.Addr && first.DBName == second.DBName
}
