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

	pool    *sql.DB
	conn    *sql.Conn
	columns map[string][]column // by table, in the order of sourceColumns
	tokens  []string            // pairs of a sourceQuery's {token} and its SQL
}

// openSource connects to hm-dianping's database and checks that it can be imported.
func openSource(ctx context.Context, dsn string, wallClock bool) (*source, error) {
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
	s := &source{pool: sql.OpenDB(connector), columns: map[string][]column{}}
	if err := s.open(ctx, wallClock); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("%s/%s: %w", cfg.Addr, cfg.DBName, err)
	}
	return s, nil
}

// beginSnapshot sets all that the queries rely on, since a server's defaults could bend, cut short or stop them.
// It leaves the time zone, which only --wall-clock asks for. A server skips the comments that are not for its version.
var beginSnapshot = []string{
	`SET NAMES utf8mb4, SESSION sql_mode = '', sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_auto_is_null = 0`,
	`SET SESSION net_write_timeout = 3600, wait_timeout = 28800
		/*!50708 , max_execution_time = 0 */ /*M!100101 , max_statement_time = 0 */
		/*M!100300 , idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0 */`, // the source waits while the target writes
	"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
	"START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY",
}

func (s *source) open(ctx context.Context, wallClock bool) (err error) {
	greeting, cancel := context.WithTimeout(ctx, 5*sqldb.DialTimeout)
	defer cancel()
	if s.conn, err = s.pool.Conn(greeting); err != nil {
		return err
	}
	for _, statement := range beginSnapshot {
		if _, err := s.conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	if err := s.inspect(ctx); err != nil {
		return err
	}
	for table := range sourceColumns {
		s.tokens = append(s.tokens, "{"+table+"}", s.tableSQL(table, wallClock))
	}
	if s.Rows, s.Fingerprint, err = s.survey(ctx); err != nil {
		return err
	}
	if err := s.checkKeysDiffer(ctx); err != nil {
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

// survey counts and checksums every table, and refuses IDs that could not be kept.
func (s *source) survey(ctx context.Context) (rows map[string]int64, fingerprint string, err error) {
	rows = map[string]int64{}
	digest := sha256.New()
	for _, table := range slices.Sorted(maps.Keys(sourceColumns)) {
		var sums []string
		for _, column := range sourceColumns[table] {
			sums = append(sums, "IFNULL(CRC32(`"+column+"`), '')")
		}
		key := sourceColumns[table][0]
		var count, keys int64
		var sum string
		err := s.conn.QueryRowContext(ctx, fmt.Sprintf(
			"SELECT COUNT(*), COUNT(IF(%s BETWEEN 1 AND %d, 1, NULL)), IFNULL(SUM(CRC32(CONCAT_WS(',', %s))), 0) FROM %s t",
			key, int64(math.MaxInt64-1), strings.Join(sums, ", "), s.tableSQL(table, false))).Scan(&count, &keys, &sum)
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

// checkKeysDiffer refuses a table that has no unique key on its ID, and two rows with one.
func (s *source) checkKeysDiffer(ctx context.Context) error {
	for _, table := range slices.Sorted(maps.Keys(sourceColumns)) {
		key := sourceColumns[table][0]
		var keys int64
		if err := s.conn.QueryRowContext(ctx, "SELECT COUNT(DISTINCT "+key+") FROM "+s.tableSQL(table, false)+" t").Scan(&keys); err != nil {
			return fmt.Errorf("read %s: %w", table, err)
		}
		if keys != s.Rows[table] {
			return fmt.Errorf("%s has %d rows whose %s is another row's too: renumber or delete them", table, s.Rows[table]-keys, key)
		}
	}
	return nil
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
