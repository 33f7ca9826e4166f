// Package config reads voucherd's settings: defaults, then a YAML file, then
// VOUCHERD_* environment variables. A Config that Load returns is valid.
package config

import (
	"log/slog"
	"net/netip"
	"time"
)

// Config holds every setting. A setting is one field here, and a row in docs/configuration.md. Its tags are:
//
//	key      its name in the file, from which its variable's name follows
//	default  its text when none is given; a setting that has one cannot be empty, unless it is a list
//	unset    "on with SQLite", for a switch that has no fixed default
//	parse    its entry in parsers, if the Go type does not say enough; for a list, that of each item
//	min      the least that a number may be, if that is not 0
//	needs    other keys, without any of which this one would do nothing
type Config struct {
	HTTP struct {
		Addr           string         `key:"http.addr" default:"127.0.0.1:8081" parse:"addr"`
		TrustedProxies []netip.Prefix `key:"http.trusted_proxies" default:"loopback, private"` // peers whose word on a client's address counts
		CORSOrigins    []string       `key:"http.cors_origins" parse:"origins"`
	}
	PublicURL string `key:"public_url" parse:"base url"` // where buyers and gateways reach the site
	DataDir   string `key:"data_dir" default:"./data"`
	UploadDir string `key:"upload_dir"` // <data_dir>/uploads unless set
	Database  Database
	Redis     Redis
	Zone      *time.Location `key:"timezone" default:"Asia/Shanghai"` // the business zone
	Demo      bool           `key:"demo" unset:"on with SQLite"`
	SMS       SMS
	Payment   struct {
		Secret string `key:"payment.secret" parse:"webhook secret"`
	}
	WeChat  WeChat
	Alipay  Alipay
	Webhook Webhook
	Metrics struct {
		Addr string `key:"metrics.addr" parse:"addr"` // empty: off
	}
	Log Log
}

// Database says where the SQL store is.
type Database struct {
	DSN      string `key:"database.dsn" parse:"dsn"`
	MaxConns int    `key:"database.max_conns" default:"48" min:"4"` // leaves room for reads beside a sale's transactions

	TLSCAFile     string `key:"database.tls_ca_file" needs:"database.dsn"`
	TLSCertFile   string `key:"database.tls_cert_file" needs:"database.tls_key_file"`
	TLSKeyFile    string `key:"database.tls_key_file" needs:"database.tls_cert_file"`
	TLSServerName string `key:"database.tls_server_name" needs:"database.dsn"`
}

// Embedded reports whether the store is the SQLite file in the data folder.
func (d Database) Embedded() bool { return d.DSN == "" }

// Redis says where Redis is: one server, Sentinels (MasterName) or a Cluster.
type Redis struct {
	Addrs            []string `key:"redis.addrs" parse:"addrs"`
	Username         string   `key:"redis.username" needs:"redis.addrs"`
	Password         string   `key:"redis.password" parse:"password" needs:"redis.addrs"`
	DB               int      `key:"redis.db" default:"0" needs:"redis.addrs"`
	MasterName       string   `key:"redis.master_name" needs:"redis.addrs"`
	SentinelPassword string   `key:"redis.sentinel_password" parse:"password" needs:"redis.master_name"`
	Cluster          bool     `key:"redis.cluster" needs:"redis.addrs"`
	TLS              bool     `key:"redis.tls" needs:"redis.addrs"`

	TLSCAFile     string `key:"redis.tls_ca_file" needs:"redis.addrs"`
	TLSCertFile   string `key:"redis.tls_cert_file" needs:"redis.tls_key_file"`
	TLSKeyFile    string `key:"redis.tls_key_file" needs:"redis.tls_cert_file"`
	TLSServerName string `key:"redis.tls_server_name" needs:"redis.addrs"`
}

// Embedded reports whether Redis runs inside the process.
func (r Redis) Embedded() bool { return len(r.Addrs) == 0 }

// Webhook says where the moves of orders are posted.
type Webhook struct {
	URL    string `key:"webhook.url" parse:"url" needs:"webhook.secret"`
	Secret string `key:"webhook.secret" parse:"webhook secret" needs:"webhook.url"`
}

// Log says what is logged, and how.
type Log struct {
	Level slog.Level `key:"log.level" default:"info"`
	JSON  bool       `key:"log.format" default:"text" parse:"log format"`
}
