package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/repository"
	"github.com/voucherd/voucherd/service"
)

// ImportOptions say what to import and how.
type ImportOptions struct {
	DSN       string
	DryRun    bool
	WallClock bool // read sales' windows as wall-clock times in the business zone
}

// Import copies an hm-dianping database. It reports on out and shows progress on status.
func Import(ctx context.Context, cfg config.Config, opts ImportOptions, out, status io.Writer) error {
	if repository.SameDatabase(opts.DSN, cfg.Database.DSN) {
		return errors.New("the source and database.dsn are the same database: set database.dsn to an empty one")
	}
	source, err := repository.OpenSource(ctx, opts.DSN)
	if err != nil {
		return fmt.Errorf("the source: %w", err)
	}
	defer func() { _ = source.Close() }()
	run := importRun{&service.Import{Source: source, Zone: cfg.Zone, WallClock: opts.WallClock}, cfg, out, status}
	if opts.DryRun {
		err = run.rehearse(ctx)
	} else {
		err = run.perform(ctx)
	}
	switch {
	case !errors.Is(err, service.ErrImportTarget):
		return err
	case cfg.Database.Embedded():
		return fmt.Errorf("%w; move the folder %s away, or set data_dir to a new one, and import before serving", err, cfg.DataDir)
	default:
		return fmt.Errorf("%w; create an empty database, set database.dsn to it, and import before serving", err)
	}
}

type importRun struct {
	*service.Import
	cfg         config.Config
	out, status io.Writer
}

func (r importRun) rehearse(ctx context.Context) error {
	if err := r.peek(ctx); err != nil {
		return err
	}
	return r.report(ctx, nil, "This was a dry run: nothing was written.")
}

// peek checks the target without making a folder, a lock or a table.
func (r importRun) peek(ctx context.Context) (err error) {
	var db *repository.DB
	if path := filepath.Join(r.cfg.DataDir, SQLiteFile); !r.cfg.Database.Embedded() {
		db, err = repository.OpenMySQL(ctx, r.cfg.Database.DSN, r.cfg.Database.MaxConns)
	} else if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		db, err = repository.OpenSQLite(ctx, path)
	}
	if err != nil {
		return fmt.Errorf("the target: %w", err)
	}
	defer func() { _ = db.Close() }()
	if blank, err := db.Blank(ctx); blank || err != nil {
		return err
	}
	_, err = r.Check(ctx, db)
	return err
}

func (r importRun) perform(ctx context.Context) error {
	if r.cfg.Database.Embedded() {
		release, err := claimDataDir(r.cfg)
		if err != nil {
			return err
		}
		defer func() { _ = release() }()
	}
	db, err := openSQL(ctx, r.cfg, func(db *repository.DB) error {
		_, err := db.Migrate(ctx)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	state, err := r.Check(ctx, db)
	switch {
	case err != nil:
		return err
	case state.Finished: // a server may have changed the data since
		return r.report(ctx, nil, "This source was imported before: nothing was written.")
	case state.Fingerprint != "":
		fmt.Fprintln(r.status, "Resuming an interrupted import.")
	}
	if err := r.Begin(ctx, db); err != nil {
		return err
	}
	// With the claim taken, the demo stays out even if the source has no shops.
	if _, err := db.SettleSetting(ctx, demoClaim, importClaim); err != nil {
		return err
	}
	if err := r.report(ctx, db, "The import is complete. Next: `voucherd audit`, then `voucherd token PHONE --admin`."); err != nil {
		return fmt.Errorf("the import stopped, and the same command resumes it: %w", err)
	}
	return nil
}

// report copies to db, which may be nil, and prints the report with a last line.
func (r importRun) report(ctx context.Context, db *repository.DB, last string) error {
	var done func()
	r.Progress, done = showProgress(r.status, r.Rows())
	report, err := r.Copy(ctx, db)
	done()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(r.out, "%s%s\n", report, last)
	return err
}
