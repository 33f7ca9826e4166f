package sqldb

import (
	"slices"
	"strconv"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/pkg/seq"
)

// SelectMany starts a SELECT with a long IN list. The hint spares MySQL two index searches for each value while it plans.
const SelectMany = "SELECT /*+ SET_VAR(eq_range_index_dive_limit = 1) */ "

// EachRow runs a query, scans each row into the pointers in row, and then calls use.
// It is for batches, where GORM's reflection would cost more than the query.
func EachRow(q *gorm.DB, row []any, use func()) error {
	rows, err := q.Rows()
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(row...); err != nil {
			return err
		}
		use()
	}
	return rows.Err()
}

// pageRows keeps a result well below the 10,000 rows that Vitess allows.
const pageRows = 4096

// FirstOfEach reads the first rows of each ID: at most perID, which is less than 4,096. It is nearly always one query.
// That query gets the IDs as an IDList, and ends with limit. Its rows must be ordered by rising ID first.
// value returns the ID and the value of the row that was just scanned into row.
func FirstOfEach[ID ~int64, T any](ids []ID, perID int, query func(ids, limit string) *gorm.DB, row []any, value func() (ID, T),
) (map[ID][]T, error) {
	byID := map[ID][]T{}
	for ids = seq.Distinct(ids); len(ids) > 0; {
		var last ID
		read := 0
		err := EachRow(query(IDList(ids), " LIMIT "+strconv.Itoa(pageRows)), row, func() {
			id, v := value()
			if last, read = id, read+1; len(byID[id]) < perID {
				byID[id] = append(byID[id], v)
			}
		})
		if err != nil || read < pageRows {
			return byID, err
		}
		ids = ids[slices.Index(ids, last):]
		if len(byID[last]) == perID {
			ids = ids[1:]
		} else { // the page may have ended among its rows
			delete(byID, last)
		}
	}
	return byID, nil
}

// TextByID reads one text column of those rows of a table that exist. ids may have repeats.
func TextByID(q *gorm.DB, table, column string, ids []int64) (map[int64]string, error) {
	ids = seq.Distinct(ids)
	texts := make(map[int64]string, len(ids))
	var id int64
	var text string
	for page := range slices.Chunk(ids, pageRows) {
		rows := q.Raw("SELECT id, " + column + " FROM " + table + " WHERE id IN " + IDList(page))
		if err := EachRow(rows, []any{&id, &text}, func() { texts[id] = text }); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
