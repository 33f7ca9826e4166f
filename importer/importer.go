// Package importer copies an hm-dianping database into an empty one of voucherd's.
// It is the only package that knows hm-dianping's tables.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// ErrTargetNotEmpty wraps each refusal that only another, empty target can mend.
var ErrTargetNotEmpty = errors.New("the target is not empty")

var errOtherSource = fmt.Errorf("%w: it holds a part of another import, whose source had other data or which had other options", ErrTargetNotEmpty)

// Options say what to import, and how.
type Options struct {
	SourceDSN string
	TargetDSN string // empty for SQLite
	Zone      *time.Location
	WallClock bool      // read sales' windows as wall-clock times in Zone
	Out       io.Writer // gets the report
	Status    io.Writer // gets the progress
}

// Import copies one source. It keeps no position: every run reads and converts
// the whole source, and the target skips the rows that it already has.
type Import struct {
	opts     Options
	source   *source
	progress func() // called for each converted row of the source
}

// Open connects to the source, and checks that it can be imported.
func Open(ctx context.Context, opts Options) (*Import, error) {
	if sameDatabase(opts.SourceDSN, opts.TargetDSN) {
		return nil, errors.New("the source and database.dsn are the same database: set database.dsn to an empty one")
	}
	source, err := openSource(ctx, opts.SourceDSN, opts.WallClock)
	if err != nil {
		return nil, fmt.Errorf("the source: %w", err)
	}
	return &Import{opts: opts, source: source}, nil
}

// Close disconnects from the source.
func (im *Import) Close() error { return im.source.Close() }

// DryRun checks the target and prints the report, but writes nothing. db is nil if the target does not exist yet.
func (im *Import) DryRun(ctx context.Context, db *sqldb.DB) error {
	if db != nil {
		blank, err := target{db}.isBlank(ctx)
		if err == nil && !blank {
			_, err = im.checkTarget(ctx, target{db})
		}
		if err != nil {
			return err
		}
	}
	return im.copyAndReport(ctx, nil, "This was a dry run: nothing was written.")
}

// Run copies the source into a migrated database. It calls begun once the
// database is marked as this import's, before it writes any row.
func (im *Import) Run(ctx context.Context, db *sqldb.DB, begun func() error) error {
	to := target{db}
	state, err := im.checkTarget(ctx, to)
	switch {
	case err != nil:
		return err
	case state.Finished: // a server may have changed the data since
		return im.copyAndReport(ctx, nil, "This source was imported before: nothing was written.")
	case state.Fingerprint != "":
		fmt.Fprintln(im.opts.Status, "Resuming an interrupted import.")
	}
	// The mark keeps servers off the database until the import is through.
	switch stored, err := to.recordBegun(ctx, im.fingerprint()); {
	case err != nil:
		return err
	case stored != im.fingerprint():
		return errOtherSource
	}
	if err := begun(); err != nil {
		return err
	}
	if err := im.copyAndReport(ctx, &to, "The import is complete. Next: `voucherd audit`, then `voucherd token PHONE --admin`."); err != nil {
		return fmt.Errorf("the import stopped, and the same command resumes it: %w", err)
	}
	return nil
}

// checkTarget refuses a target that holds anything but this import, and returns how far that has come.
func (im *Import) checkTarget(ctx context.Context, db target) (state, error) {
	state, err := db.state(ctx)
	switch {
	case err != nil || state.Fingerprint == im.fingerprint():
		return state, err
	case state.Finished:
		return state, fmt.Errorf("%w: it holds an earlier import", ErrTargetNotEmpty)
	case state.Fingerprint != "":
		return state, errOtherSource
	}
	table, err := db.occupiedTable(ctx)
	if err == nil && table != "" {
		err = fmt.Errorf("%w: %s has rows, perhaps the demo's", ErrTargetNotEmpty, table)
	}
	return state, err
}

// copyAndReport copies to db, which may be nil, and prints the report followed by lastLine.
func (im *Import) copyAndReport(ctx context.Context, db *target, lastLine string) error {
	var done func()
	im.progress, done = showProgress(im.opts.Status, im.rowCount())
	report, err := im.copyTo(ctx, db)
	done()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(im.opts.Out, "%s%s\n", report, lastLine)
	return err
}
