// Package config reads voucherd's settings: defaults, then a YAML file, then
// VOUCHERD_* environment variables. A Config that Load returns is valid.
package config

import (
	"errors"
	"fmt"
	"log/slog"
	"time"
	_ "time/tzdata" // The business zone must load on a host with no zone files.

	"github.com/spf13/viper"
)

// Config holds every setting.
type Config struct {
	HTTP      struct{ Addr string }
	DataDir   string
	UploadDir string // <data_dir>/uploads unless upload_dir is set
	Database  Database
	Redis     Redis
	Zone      *time.Location // the business zone
	Demo      bool
	SMS       SMS
	Payment   struct{ Secret string }
	Metrics   struct{ Addr string } // empty: off
	Log       Log
}

// Database says where the SQL store is.
type Database struct {
	DSN      string
	MaxConns int
}

// Embedded reports whether the store is the SQLite file in the data folder.
func (d Database) Embedded() bool { return d.DSN == "" }

// Redis says where Redis is: one server, Sentinels (MasterName) or a Cluster.
type Redis struct {
	Addrs                        []string
	Username, Password           string
	DB                           int
	MasterName, SentinelPassword string
	Cluster, TLS                 bool
}

// Embedded reports whether Redis runs inside the process.
func (r Redis) Embedded() bool { return len(r.Addrs) == 0 }

// SMS says how login codes reach people.
type SMS struct {
	WebhookURL string
	LogCodes   bool
	HourlyCap  int // codes an hour, for the whole site
}

// Log says what is logged, and how.
type Log struct {
	Level slog.Level
	JSON  bool
}

// defaults lists every setting. Values stay text until decode gives them a
// type, so the file and the environment are read by the same rules.
var defaults = map[string]string{
	"http.addr":               "127.0.0.1:8081",
	"data_dir":                "./data",
	"upload_dir":              "",
	"database.dsn":            "",
	"database.max_conns":      "48",
	"redis.addrs":             "",
	"redis.username":          "",
	"redis.password":          "",
	"redis.db":                "0",
	"redis.master_name":       "",
	"redis.sentinel_password": "",
	"redis.cluster":           "",
	"redis.tls":               "",
	"timezone":                "Asia/Shanghai",
	"demo":                    "",
	"sms.webhook_url":         "",
	"sms.log_codes":           "",
	"sms.hourly_cap":          "20000",
	"payment.secret":          "",
	"metrics.addr":            "",
	"log.level":               "info",
	"log.format":              "text",
}

// Load reads file, which may be "", and the environment. Its error is one
// line that names the setting, and never holds a password or secret.
func Load(file string) (Config, error) {
	v := withDefaults()
	if file != "" {
		if err := mergeFile(v, file); err != nil {
			return Config{}, fmt.Errorf("settings file %s: %w", file, err)
		}
	}
	if err := bindEnv(v); err != nil {
		return Config{}, err
	}
	return decode(v)
}

// Default returns the settings that hold with no file and no environment.
func Default() Config {
	c, err := decode(withDefaults())
	if err != nil {
		panic("config: invalid default: " + err.Error())
	}
	return c
}

// CheckServe applies the rules that only a server needs; the other commands
// use SQL alone.
func (c Config) CheckServe() error {
	if c.Redis.Embedded() && !c.Database.Embedded() {
		return errors.New(label("redis.addrs") + ": must be set when database.dsn is, " +
			"or each instance would draw order IDs from a counter of its own")
	}
	return nil
}

func withDefaults() *viper.Viper {
	v := viper.New()
	for key, value := range defaults {
		v.SetDefault(key, value)
	}
	return v
}
