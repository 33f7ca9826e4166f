package sqldb

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/voucherd/voucherd/pkg/seq"
)

// Statement is SQL with its arguments.
type Statement struct {
	SQL  string
	Args []any
}

// IDList spells IDs as "(1,2,3)", to follow IN. For a batch that is far cheaper than a bound value for each.
// An empty list matches no row.
func IDList[ID ~int64](ids []ID) string {
	if len(ids) == 0 {
		return "(NULL)"
	}
	list := make([]byte, 0, 20*len(ids))
	for _, id := range ids {
		list = strconv.AppendInt(append(list, ','), int64(id), 10)
	}
	list[0] = '('
	return string(append(list, ')'))
}

// OfShops is the condition that a column shop_id holds one of the IDs, which may repeat. Vitess plans "=" for one shard.
func OfShops(ids []int64) string {
	if ids = seq.Distinct(ids); len(ids) == 1 {
		return "shop_id = " + strconv.FormatInt(ids[0], 10)
	}
	return "shop_id IN " + IDList(ids)
}

// Pairs is the condition that two columns hold one of the pairs: a key of the map, and one of its values.
// Every store reads this spelling by an index, which is not so for a list of tuples.
func Pairs(keyColumn, valueColumn string, pairs map[int64][]int64) string {
	terms := make([]string, 0, len(pairs))
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		terms = append(terms, keyColumn+" = "+strconv.FormatInt(key, 10)+" AND "+valueColumn+" IN "+IDList(pairs[key]))
	}
	return "(" + strings.Join(terms, " OR ") + ")"
}

// AnyOf is the condition that one of the items, of which there must be at least one, fits.
// condition must name a shop of tx, and values appends an item's arguments for it.
func AnyOf[T any](tx *ShopsTx, condition string, items []T, values func(args []any, item T) []any) Statement {
	args := make([]any, 0, len(items)*strings.Count(condition, "?"))
	for _, item := range items {
		args = values(args, item)
	}
	anyOf := "(" + condition + strings.Repeat(" OR "+condition, len(items)-1) + ")"
	if tx.db.IsSharded() { // Vitess routes by this, while MySQL would only plan for longer
		anyOf = tx.OfShops() + " AND " + anyOf
	}
	return Statement{anyOf, args}
}

// Insert is one INSERT of the rows, of which there must be at least one. values appends a row's values, in the order of columns.
// GORM's Create would reflect on every field of every row.
func Insert[T any](table, columns string, rows []T, values func(args []any, row *T) []any) Statement {
	width := strings.Count(columns, ",") + 1
	args := make([]any, 0, len(rows)*width)
	for i := range rows {
		args = values(args, &rows[i])
	}
	row := ",(?" + strings.Repeat(",?", width-1) + ")"
	return Statement{"INSERT INTO " + table + " (" + columns + ") VALUES " + strings.Repeat(row, len(rows))[1:], args}
}

// AddMissing runs a statement from Insert outside any transaction. A row whose key exists stays as it is.
func (db *DB) AddMissing(ctx context.Context, insert Statement) error {
	return db.Write(ctx).Exec(db.InsertIgnore()+strings.TrimPrefix(insert.SQL, "INSERT"), insert.Args...).Error
}
