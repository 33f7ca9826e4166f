package app

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/app/wiring"
	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	maxTokens = 10_000_000
	// tokensPerStep keeps each write short, since a server may be selling meanwhile.
	tokensPerStep = 500
)

// Migrate brings the schema up to date and returns its version.
func Migrate(ctx context.Context, cfg config.Config) (int64, error) {
	db, version, err := openMigrated(ctx, cfg)
	if err != nil {
		return 0, err
	}
	return version, db.Close()
}

// PrintTokens logs in count consecutive phones, creating their users, and writes a token per line.
func PrintTokens(ctx context.Context, cfg config.Config, out io.Writer, typedPhone string, count int, admin bool) error {
	first, err := phoneRange(typedPhone, count)
	if err != nil {
		return err
	}
	db, _, err := openMigrated(ctx, cfg)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	issuer, lines := wiring.NewIssuer(db, time.Now), bufio.NewWriter(out)
	for done := 0; done < count; done += tokensPerStep {
		phones := make([]model.Phone, min(tokensPerStep, count-done))
		for i := range phones {
			phones[i] = model.Phone(strconv.FormatInt(first+int64(done+i), 10))
		}
		tokens, err := issuer.LogIn(ctx, admin, phones...)
		if err != nil {
			return err
		}
		if _, err := lines.WriteString(strings.Join(tokens, "\n") + "\n"); err != nil {
			return err
		}
	}
	return lines.Flush()
}

func phoneRange(typed string, count int) (first int64, err error) {
	phone, err := form.ParseAccountPhone(typed)
	if err != nil {
		return 0, fmt.Errorf("%q is not a mainland China mobile number", typed)
	}
	if count < 1 || count > maxTokens {
		return 0, fmt.Errorf("--count must be from 1 to %d", maxTokens)
	}
	if first, err = strconv.ParseInt(string(phone), 10, 64); err != nil {
		return 0, err
	}
	if _, err := form.ParseAccountPhone(strconv.FormatInt(first+int64(count)-1, 10)); err != nil {
		return 0, fmt.Errorf("--count %d runs past the last mobile number", count)
	}
	return first, nil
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
