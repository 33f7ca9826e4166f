package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// column is one of the source's, as information_schema describes it.
type column struct {
	table, name, dataType, fullType, comment, defaultValue string
	reading                                                reading
}

func (c column) String() string { return c.table + "." + c.name }

const columnsQuery = `SELECT table_name AS t, LOWER(column_name) AS c, LOWER(data_type) AS data_type, column_type AS full_type,
	column_comment AS note, column_default AS preset FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY ordinal_position`

// inspect compares the source's tables and columns with hm-dianping's, and names all that it cannot read for certain.
func (s *source) inspect(ctx context.Context) error {
	found := map[string][]column{}
	err := s.Each(ctx, columnsQuery, func(row sourceRow) error {
		found[row["t"]] = append(found[row["t"]], column{table: row["t"], name: row["c"], dataType: row["data_type"],
			fullType: row["full_type"], comment: row["note"], defaultValue: strings.Trim(row["preset"], "'")})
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
	var faults []error
	for _, table := range slices.Sorted(maps.Keys(sourceColumns)) {
		if found[table] == nil {
			s.Missing = append(s.Missing, table)
		} else {
			faults = append(faults, s.inspectTable(ctx, table, found[table]))
		}
	}
	return errors.Join(faults...)
}

// inspectTable chooses a reading for each of hm-dianping's columns, and notes the others.
func (s *source) inspectTable(ctx context.Context, table string, found []column) error {
	var faults []error
	for _, name := range sourceColumns[table] {
		i := slices.IndexFunc(found, func(c column) bool { return c.name == name })
		if i < 0 {
			faults = append(faults, fmt.Errorf("%s has no column %s: add it, to a copy of the database if need be", table, name))
			continue
		}
		c, err := s.chooseReading(ctx, found[i], found)
		if err == nil {
			err = s.checkMeaning(ctx, c)
		}
		s.columns[table], faults = append(s.columns[table], c), append(faults, err)
	}
	for _, c := range found {
		if !slices.Contains(sourceColumns[table], c.name) {
			s.Foreign = append(s.Foreign, c.String())
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	return s.checkOneUnit(ctx, s.columns[table])
}

func (s *source) chooseReading(ctx context.Context, c column, table []column) (column, error) {
	kind, example := kindOf(c.name), ""
	peers := slices.DeleteFunc(slices.Clone(table), func(p column) bool { return kindOf(p.name) != kind || p.fullType != c.fullType })
	for _, c.reading = range kind.readings {
		if !slices.Contains(c.reading.types, c.dataType) {
			continue
		}
		switch certain, misfit, err := s.tryReading(ctx, c, peers); {
		case certain || err != nil:
			return c, err
		case misfit != "":
			example = fmt.Sprintf(" and holds %.40q", misfit)
		}
	}
	return c, uncertain(c, "is "+c.fullType+example, kind.wanted)
}

// tryReading checks a column's values against its reading, and returns one that does not fit, if there is one.
func (s *source) tryReading(ctx context.Context, c column, peers []column) (certain bool, misfit string, err error) {
	if c.reading.fits == nil {
		return true, "", nil
	}
	misfit, err = s.findValue(ctx, func(value string) bool { return !c.reading.fits(value) }, c)
	if err != nil || misfit != "" || c.reading.provenBy == nil {
		return misfit == "", misfit, err
	}
	proof, err := s.findValue(ctx, c.reading.provenBy, peers...)
	return proof != "", "", err
}

var namesYuan, namesFen = matches(`(?i)元|\byuan\b`), matches(`(?i)分|\b(fen|cents?)\b`)

// checkMeaning refuses a column that has a type of hm-dianping's, but shows that its numbers mean something else.
func (s *source) checkMeaning(ctx context.Context, c column) error {
	switch {
	case c.holdsYuan() && namesFen(c.comment):
		return uncertain(c, "has fractions, but a comment that says fen", moneyKind.wanted+", or drop the comment")
	case c.holdsFen() && namesYuan(c.comment) && !namesFen(c.comment):
		return uncertain(c, "has a comment that says yuan", moneyKind.wanted+", and drop the comment")
	case c.String() == "tb_voucher_order.status" && c.defaultValue == "0":
		var fromZero bool // an order has status 0, or is paid and has status 1
		err := s.Each(ctx, "SELECT 1 AS v FROM tb_voucher_order WHERE CONCAT(status) = '0' OR CONCAT(status) = '1' AND pay_time > 0 LIMIT 1",
			func(sourceRow) error { fromZero = true; return nil })
		if fromZero {
			return uncertain(c, "starts at 0", "1 unpaid, 2 paid, 3 redeemed, 4 cancelled, 5 refunding and 6 refunded")
		}
		return err
	}
	return nil
}

// checkOneUnit refuses whole numbers beside a price in yuan, unless their comment says fen.
func (s *source) checkOneUnit(ctx context.Context, table []column) error {
	yuan := slices.IndexFunc(table, column.holdsYuan)
	for _, c := range table {
		if yuan < 0 || !c.holdsFen() || namesFen(c.comment) {
			continue
		}
		amount, err := s.findValue(ctx, matches(`[1-9]`), c)
		if amount != "" {
			err = uncertain(c, "holds whole numbers while "+table[yuan].String()+" holds yuan", moneyKind.wanted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Only a fraction proves that a price is in yuan.
func (c column) holdsYuan() bool { return kindOf(c.name) == moneyKind && c.reading.provenBy != nil }
func (c column) holdsFen() bool  { return kindOf(c.name) == moneyKind && c.reading.provenBy == nil }

func uncertain(c column, why, wanted string) error {
	return fmt.Errorf("%s %s, so its meaning is not certain: convert it, in a copy of the database if need be; hm-dianping has %s", c, why, wanted)
}

// findValue returns a value of the columns that is wanted, or "". It passes over NULLs and empty text.
func (s *source) findValue(ctx context.Context, wanted func(string) bool, columns ...column) (found string, err error) {
	for _, c := range columns {
		// This reads to the end, since a query that is given up takes the snapshot's connection with it.
		err = s.Each(ctx, sourceQuery("SELECT "+withColumn(asText, c.name)+" AS v FROM "+c.table), func(row sourceRow) error {
			if found == "" && row["v"] != "" && wanted(row["v"]) {
				found = row["v"]
			}
			return nil
		})
		if err != nil || found != "" {
			break
		}
	}
	return found, err
}

// tableSQL is a table with hm-dianping's columns as their readings give them, or an empty one if the source lacks it.
// With wallClock, a sale's TIMESTAMPs are given as the source's session shows them.
func (s *source) tableSQL(table string, wallClock bool) string {
	if s.columns[table] == nil {
		return "(SELECT 0 AS `" + strings.Join(sourceColumns[table], "`, 0 AS `") + "` FROM DUAL WHERE FALSE)"
	}
	var cells []string
	for _, c := range s.columns[table] {
		sql := c.reading.sql
		if wallClock && c.isSaleTimestamp() {
			sql = asClock.sql
		}
		cells = append(cells, withColumn(sql, c.name)+" AS `"+c.name+"`")
	}
	return "(SELECT " + strings.Join(cells, ", ") + " FROM " + table + ")"
}

func (c column) isSaleTimestamp() bool {
	return c.dataType == "timestamp" && (c.name == "begin_time" || c.name == "end_time")
}

// Columns lists those of hm-dianping's columns that are wanted, by table.
func (s *source) Columns(wanted func(column) bool) (columns []column) {
	for _, table := range slices.Sorted(maps.Keys(s.columns)) {
		for _, c := range s.columns[table] {
			if wanted(c) {
				columns = append(columns, c)
			}
		}
	}
	return columns
}
