package app

import (
	"context"
	"time"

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
	reports := reportrepo.NewReports(db)
	books, err := reports.Audit(ctx, cfg.Zone, imported)
	if err != nil {
		return nil, err
	}
	people, err := reports.AuditPeople(ctx, time.Now())
	return append(books, people...), err
}
