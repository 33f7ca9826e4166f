package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/voucherd/voucherd/app/demo"
	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/importer"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// ImportOptions say what to import and how.
type ImportOptions struct {
	DSN       string
	DryRun    bool
	WallClock bool // read sales' windows as wall-clock times in the business zone
}

// Import copies an hm-dianping database. It reports on out and shows progress on status.
func Import(ctx context.Context, cfg config.Config, opts ImportOptions, out, status io.Writer) error {
	im, err := importer.Open(ctx, importer.Options{
		SourceDSN: opts.DSN, TargetDSN: cfg.Database.DSN, Zone: cfg.Zone, WallClock: opts.WallClock, Out: out, Status: status,
	})
	if err != nil {
		return err
	}
	defer func() { _ = im.Close() }()
	if opts.DryRun {
		err = dryRunImport(ctx, cfg, im)
	} else {
		err = runImport(ctx, cfg, im)
	}
	switch {
	case !errors.Is(err, importer.ErrTargetNotEmpty):
		return err
	case cfg.Database.Embedded():
		return fmt.Errorf("%w; move the folder %s away, or set data_dir to a new one, and import before serving", err, cfg.DataDir)
	default:
		return fmt.Errorf("%w; create an empty database, set database.dsn to it, and import before serving", err)
	}
}

// dryRunImport opens the target without making a folder, a lock or a table.
func dryRunImport(ctx context.Context, cfg config.Config, im *importer.Import) (err error) {
	var db *sqldb.DB
	if path := filepath.Join(cfg.DataDir, SQLiteFile); !cfg.Database.Embedded() {
		db, err = openMySQL(ctx, cfg.Database)
	} else if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return im.DryRun(ctx, nil)
	} else if err == nil {
		db, err = sqldb.OpenSQLite(ctx, path)
	}
	if err != nil {
		return fmt.Errorf("the target: %w", err)
	}
	defer func() { _ = db.Close() }()
	return im.DryRun(ctx, db)
}

func runImport(ctx context.Context, cfg config.Config, im *importer.Import) error {
	if cfg.Database.Embedded() {
		release, err := claimDataDir(cfg)
		if err != nil {
			return err
		}
		defer func() { _ = release() }()
	}
	db, err := openSQL(ctx, cfg, func(db *sqldb.DB) error {
		_, err := db.Migrate(ctx)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	return im.Run(ctx, db, func() error { return demo.KeepOut(ctx, db) })
}
