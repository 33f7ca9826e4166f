package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/voucherd/voucherd/config"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Migrate brings the schema up to date and returns its version.
func Migrate(ctx context.Context, cfg config.Config) (int64, error) {
	db, version, err := openMigrated(ctx, cfg)
	if err != nil {
		return 0, err
	}
	return version, db.Close()
}

// Audit checks SQL against the promises and returns a line for each breach. It changes nothing.
func Audit(ctx context.Context, cfg config.Config) ([]string, error) {
	if cfg.Database.Embedded() {
		if _, err := os.Stat(filepath.Join(cfg.DataDir, SQLiteFile)); err != nil {
			return nil, fmt.Errorf("data_dir %s holds no database: %w", cfg.DataDir, err)
		}
	}
	db, err := openSQL(ctx, cfg, func(db *sqldb.DB) error { return db.CheckSchema(ctx) })
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	return reportrepo.NewReports(db).Audit(ctx)
}
