package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/gofrs/flock"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/repository"
)

// SQLiteFile is the embedded database's name in the data folder.
const SQLiteFile = "voucherd.db"

// ttlTick is how often the embedded Redis is told that time has passed.
const ttlTick = 200 * time.Millisecond

// openSQL connects to the configured database and runs prepare on it.
func openSQL(ctx context.Context, cfg config.Config, prepare func(*repository.DB) error) (db *repository.DB, err error) {
	setting := "database.dsn"
	if cfg.Database.Embedded() {
		setting = "data_dir " + cfg.DataDir
		// SQLite has no lock for migrations, and commands may start beside a server.
		var lock *flock.Flock
		if lock, err = dataLock(cfg, "migrate.lock"); err != nil {
			return nil, err
		}
		if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
			return nil, fmt.Errorf("%s: %w", setting, err)
		}
		defer func() { _ = lock.Close() }()
		db, err = repository.OpenSQLite(ctx, filepath.Join(cfg.DataDir, SQLiteFile))
	} else {
		db, err = repository.OpenMySQL(ctx, cfg.Database.DSN, cfg.Database.MaxConns)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	if err := prepare(db); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	return db, nil
}

// openMigrated connects to the database and brings its schema up to date.
func openMigrated(ctx context.Context, cfg config.Config) (db *repository.DB, version int64, err error) {
	db, err = openSQL(ctx, cfg, func(db *repository.DB) (err error) {
		if version, err = db.Migrate(ctx); err != nil {
			return err
		}
		return db.CheckImport(ctx)
	})
	return db, version, err
}

func dataLock(cfg config.Config, name string) (*flock.Flock, error) {
	if err := os.MkdirAll(cfg.DataDir, 0o750); err != nil {
		return nil, fmt.Errorf("data_dir: %w", err)
	}
	return flock.New(filepath.Join(cfg.DataDir, name)), nil
}

// claimDataDir keeps a second server off the SQLite file, as it would draw IDs from a second counter.
func claimDataDir(cfg config.Config) (release func() error, err error) {
	lock, err := dataLock(cfg, "serve.lock")
	if err != nil {
		return nil, err
	}
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another voucherd is using it")
	}
	if err != nil {
		return nil, fmt.Errorf("data_dir %s: %w", cfg.DataDir, err)
	}
	return lock.Close, nil
}

func (a *App) startSQL(ctx context.Context, cfg config.Config, log *slog.Logger) (*repository.DB, error) {
	if cfg.Database.Embedded() {
		release, err := claimDataDir(cfg)
		if err != nil {
			return nil, err
		}
		a.onStop(release)
	}
	db, _, err := openMigrated(ctx, cfg)
	if err != nil {
		return nil, err
	}
	a.onStop(db.Close)
	switch gaps, err := db.DurabilityGaps(ctx); {
	case err != nil:
		log.Warn("cannot tell whether MySQL's commits are durable", "err", err)
	case len(gaps) > 0:
		log.Warn("MySQL's commits are not durable, so a crash can lose acknowledged orders; set these to 1", "settings", strings.Join(gaps, " "))
	}
	return db, nil
}

func (a *App) startRedis(ctx context.Context, cfg config.Redis) (*repository.Redis, error) {
	if cfg.Embedded() {
		server, embedded, err := startEmbeddedRedis()
		if err != nil {
			return nil, err
		}
		cfg = embedded
		a.background(func(ctx context.Context) {
			defer server.Close()
			expireKeys(ctx, server)
		})
	}
	redis, err := repository.OpenRedis(ctx, cfg)
	if err != nil {
		return nil, fmt.Errorf("redis.addrs: %w", err)
	}
	a.onStop(redis.Close)
	return redis, nil
}

// startEmbeddedRedis listens on loopback, where a password keeps the machine's other users out.
func startEmbeddedRedis() (*miniredis.Miniredis, config.Redis, error) {
	server, password := miniredis.NewMiniRedis(), rand.Text()
	server.RequireAuth(password)
	if err := server.Start(); err != nil {
		return nil, config.Redis{}, fmt.Errorf("start the embedded Redis: %w", err)
	}
	return server, config.Redis{Addrs: []string{server.Addr()}, Password: password}, nil
}

// expireKeys drives miniredis's TTLs, which do not move by themselves.
func expireKeys(ctx context.Context, server *miniredis.Miniredis) {
	ticks := time.Tick(ttlTick)
	// The wall clock, so that keys also age while a laptop sleeps.
	for last := time.Now().Round(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			now := time.Now().Round(0)
			server.FastForward(max(now.Sub(last), ttlTick))
			last = now
		}
	}
}
