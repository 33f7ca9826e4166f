package migrations

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// shopsKeyspace is the sharded one. Queries of the other pass through vtgate as they are.
	shopsKeyspace = "shops"
	// trackerWait is many times what vtgate usually needs.
	trackerWait = time.Minute
)

// awaitVitess returns once vtgate knows every column. It learns of a new one a second or two after the ALTER.
// Until then it refuses a query that names the column, and leaves it out of a SELECT *.
func (t Target) awaitVitess(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, trackerWait)
	defer cancel()
	widths, err := t.columnCounts(ctx)
	if err != nil {
		return err
	}
	for table, width := range widths {
		for {
			known, err := t.knownColumns(ctx, table)
			if err != nil {
				return fmt.Errorf("wait for vtgate to know the columns of %s: %w", table, err)
			}
			if known >= width {
				break
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
	return nil
}

// columnCounts asks a shard itself how many columns each of our tables has.
func (t Target) columnCounts(ctx context.Context) (map[string]int, error) {
	rows, err := t.DB.QueryContext(ctx, "SELECT table_name FROM information_schema.columns WHERE table_schema = '"+shopsKeyspace+"' AND table_name LIKE 'tb\\_%'")
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	counts := map[string]int{}
	for rows.Next() {
		var table string
		if err := rows.Scan(&table); err != nil {
			return nil, err
		}
		counts[table]++
	}
	return counts, rows.Err()
}

func (t Target) knownColumns(ctx context.Context, table string) (int, error) {
	rows, err := t.DB.QueryContext(ctx, "SELECT * FROM "+shopsKeyspace+".`"+table+"` WHERE shop_id = 0 LIMIT 0")
	if err != nil {
		return 0, err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	return len(columns), errors.Join(err, rows.Err())
}
