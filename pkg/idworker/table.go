package idworker

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// advance takes the next n numbers of a sequence, [first, end). It uses no transaction, so a Worker
// that freezes holds up no other. If a reply is lost, the numbers stay unused.
func (f *Fallback) advance(ctx context.Context, name string, n int64) (first, end int64, err error) {
	for {
		if first, err = f.readOrStart(ctx, name); err != nil {
			return 0, 0, err
		}
		if end = first + n; end > fallbackRange {
			return 0, 0, fmt.Errorf("%w: the sequence is at %d of %d, and %d more are wanted", ErrOverflow, first, fallbackRange, n)
		}
		result, err := f.DB.ExecContext(ctx, "UPDATE "+f.Table+" SET value = ? WHERE name = ? AND value = ?", end, name, first)
		if err != nil {
			return 0, 0, err
		}
		if changed, err := result.RowsAffected(); err != nil || changed == 1 {
			return first, end, err
		}
	}
}

func (f *Fallback) readOrStart(ctx context.Context, name string) (int64, error) {
	value, err := f.read(ctx, name)
	if !errors.Is(err, sql.ErrNoRows) {
		return value, err
	}
	// Each driver has its own error for a row that another Worker inserted first, so the second read decides.
	_, refused := f.DB.ExecContext(ctx, "INSERT INTO "+f.Table+" (name, value) VALUES (?, 0)", name)
	if value, err = f.read(ctx, name); err != nil {
		return 0, errors.Join(refused, err)
	}
	return value, nil
}

func (f *Fallback) read(ctx context.Context, name string) (value int64, err error) {
	err = f.DB.QueryRowContext(ctx, "SELECT value FROM "+f.Table+" WHERE name = ?", name).Scan(&value)
	return value, err
}

// wasUsed reports whether any Worker has asked for a block of the sequence.
func (f *Fallback) wasUsed(ctx context.Context, name string) (bool, error) {
	_, err := f.read(ctx, name)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}
