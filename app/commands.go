package app

import (
	"context"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/importer"
	reportrepo "github.com/voucherd/voucherd/repository/report"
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
	db, err := openExisting(ctx, cfg)
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	imported, err := importer.HasBegun(ctx, db)
	if err != nil {
		return nil, err
	}
	return reportrepo.NewReports(db).Audit(ctx, cfg.Zone, imported)
}
