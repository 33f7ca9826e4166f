package account

import (
	"context"
	"strings"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// readIn runs "query IN (keys)", and scans each row into the fields that columns points to.
func readIn[K, T any](ctx context.Context, db *sqldb.DB, query string, keys []K, columns func(*T) []any) ([]T, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	var row T
	found := make([]T, 0, len(keys))
	err := sqldb.EachRow(db.Read(ctx).Raw(query+" IN ?", keys), columns(&row), func() { found = append(found, row) })
	return found, err
}

// repeated lists placeholders n times, with commas between.
func repeated(placeholders string, n int) string {
	return strings.TrimPrefix(strings.Repeat(","+placeholders, n), ",")
}
