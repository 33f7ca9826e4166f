package config

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-sql-driver/mysql"
	"github.com/spf13/viper"
)

const (
	// minConns leaves room for reads beside the transactions of a sale.
	minConns = 4
	// minSecretBytes is the shortest key that Standard Webhooks allows.
	minSecretBytes = 24
)

// decoder gives settings their types, and keeps the first error.
type decoder struct {
	v   *viper.Viper
	err error
}

func decode(v *viper.Viper) (Config, error) {
	d := &decoder{v: v}
	var c Config
	c.HTTP.Addr = d.addr("http.addr", d.required("http.addr"))
	c.DataDir = d.required("data_dir")
	c.UploadDir = cmp.Or(d.text("upload_dir"), filepath.Join(c.DataDir, "uploads"))
	c.Database = Database{DSN: d.dsn("database.dsn"), MaxConns: d.integer("database.max_conns", minConns)}
	c.Redis = d.redis()
	c.Zone = d.zone("timezone")
	c.Demo = d.boolean("demo", c.Database.Embedded())
	c.SMS = SMS{
		WebhookURL: d.webURL("sms.webhook_url"),
		LogCodes:   d.boolean("sms.log_codes", c.Database.Embedded()),
		HourlyCap:  d.integer("sms.hourly_cap", 1),
	}
	c.Payment.Secret = d.webhookSecret("payment.secret")
	if addr := d.text("metrics.addr"); addr != "" {
		c.Metrics.Addr = d.addr("metrics.addr", addr)
		if sameSocket(addr, c.HTTP.Addr) {
			d.fail("metrics.addr", "must not be http.addr, because metrics show sales volume")
		}
	}
	c.Log = d.log()
	if d.err != nil {
		return Config{}, d.err
	}
	return c, nil
}

func (d *decoder) fail(key, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s: %s", label(key), fmt.Sprintf(format, args...))
	}
}

func (d *decoder) text(key string) string { return strings.TrimSpace(d.v.GetString(key)) }

// password keeps spaces, but not the line end that a file of secrets leaves.
func (d *decoder) password(key string) string { return strings.TrimRight(d.v.GetString(key), "\r\n") }

func (d *decoder) required(key string) string {
	text := d.text(key)
	if text == "" {
		d.fail(key, "must not be empty; leave it out to get %s", defaults[key])
	}
	return text
}

func (d *decoder) integer(key string, least int) int {
	n, err := strconv.Atoi(d.text(key))
	if err != nil || n < least {
		d.fail(key, "must be a whole number, at least %d, not %q", least, d.text(key))
	}
	return n
}

func (d *decoder) boolean(key string, unset bool) bool {
	switch strings.ToLower(d.text(key)) {
	case "":
		return unset
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	}
	d.fail(key, "must be true or false, not %q", d.text(key))
	return false
}

func (d *decoder) addr(key, addr string) string {
	if strings.ContainsAny(addr, "@/") {
		// A URL may hold a password, so it is not quoted.
		d.fail(key, "must be host:port, not a URL")
	} else if _, _, ok := splitAddr(addr); !ok {
		d.fail(key, "must be host:port, with a port up to 65535, not %q", addr)
	}
	return addr
}

func splitAddr(addr string) (host string, port uint64, ok bool) {
	host, digits, err := net.SplitHostPort(addr)
	if err != nil {
		return "", 0, false
	}
	port, err = strconv.ParseUint(digits, 10, 16)
	return host, port, err == nil
}

// sameSocket reports whether two listening addresses overlap. Port 0 asks the
// system for a free port, so it overlaps nothing.
func sameSocket(a, b string) bool {
	hostA, portA, _ := splitAddr(a)
	hostB, portB, _ := splitAddr(b)
	wildcard := func(host string) bool { return host == "" || net.ParseIP(host).IsUnspecified() }
	plain := strings.NewReplacer("localhost", "127.0.0.1").Replace
	return portA != 0 && portA == portB && (plain(hostA) == plain(hostB) || wildcard(hostA) || wildcard(hostB))
}

func (d *decoder) dsn(key string) string {
	dsn := d.text(key)
	if dsn != "" && !validDSN(dsn) {
		// The driver's own errors quote parts of the DSN, which may be the password.
		d.fail(key, "must look like user:password@tcp(host:3306)/database?option=value, with valid options")
	}
	return dsn
}

func validDSN(dsn string) (ok bool) {
	// The driver panics on an option that it has dropped, such as strict.
	defer func() { _ = recover() }()
	if strings.HasPrefix(dsn, "mysql://") || strings.HasPrefix(dsn, "jdbc:") {
		return false
	}
	parsed, err := mysql.ParseDSN(dsn)
	return err == nil && (strings.HasPrefix(parsed.Net, "tcp") || parsed.Net == "unix")
}

func (d *decoder) redis() Redis {
	r := Redis{
		Username:         d.text("redis.username"),
		Password:         d.password("redis.password"),
		DB:               d.integer("redis.db", 0),
		MasterName:       d.text("redis.master_name"),
		SentinelPassword: d.password("redis.sentinel_password"),
		Cluster:          d.boolean("redis.cluster", false),
		TLS:              d.boolean("redis.tls", false),
	}
	separator := func(c rune) bool { return c == ',' || c == '，' || unicode.IsSpace(c) }
	for addr := range strings.FieldsFuncSeq(d.text("redis.addrs"), separator) {
		r.Addrs = append(r.Addrs, d.addr("redis.addrs", addr))
	}
	d.checkRedis(r)
	return r
}

func (d *decoder) checkRedis(r Redis) {
	switch {
	case r.Cluster && r.MasterName != "":
		d.fail("redis.cluster", "cannot go with redis.master_name; choose Cluster or Sentinel")
	case r.Cluster && r.DB != 0:
		d.fail("redis.db", "must be 0 with redis.cluster")
	case r.SentinelPassword != "" && r.MasterName == "":
		d.fail("redis.sentinel_password", "needs redis.master_name")
	case len(r.Addrs) > 1 && !r.Cluster && r.MasterName == "":
		d.fail("redis.addrs", "several addresses need redis.cluster or redis.master_name")
	case !r.Embedded():
		return
	}
	for _, s := range []struct {
		key string
		set bool
	}{
		{"redis.cluster", r.Cluster}, {"redis.master_name", r.MasterName != ""}, {"redis.tls", r.TLS},
		{"redis.username", r.Username != ""}, {"redis.password", r.Password != ""}, {"redis.db", r.DB != 0},
	} {
		if s.set {
			d.fail(s.key, "needs redis.addrs")
		}
	}
}

func (d *decoder) zone(key string) *time.Location {
	name := d.required(key)
	zone, err := time.LoadLocation(name)
	// "Local" would let two hosts disagree on when a day begins.
	if err != nil || name == "Local" || name == "localtime" {
		d.fail(key, "must be an IANA zone such as Asia/Shanghai or UTC, not %q", name)
	}
	return zone
}

func (d *decoder) webURL(key string) string {
	text := d.text(key)
	if text == "" {
		return ""
	}
	if u, err := url.Parse(text); err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		d.fail(key, "must be an http:// or https:// URL")
	}
	return text
}

func (d *decoder) webhookSecret(key string) string {
	text := d.text(key)
	if text == "" {
		return ""
	}
	encoded, prefixed := strings.CutPrefix(text, "whsec_")
	if raw, err := base64.StdEncoding.DecodeString(encoded); !prefixed || err != nil || len(raw) < minSecretBytes {
		d.fail(key, "must be whsec_ followed by at least %d bytes in base64, as from `openssl rand -base64 32`", minSecretBytes)
	}
	return text
}

func (d *decoder) log() Log {
	levels := map[string]slog.Level{
		"debug": slog.LevelDebug, "info": slog.LevelInfo,
		"warn": slog.LevelWarn, "warning": slog.LevelWarn, "error": slog.LevelError,
	}
	level, ok := levels[strings.ToLower(d.text("log.level"))]
	if !ok {
		d.fail("log.level", "must be debug, info, warn or error, not %q", d.text("log.level"))
	}
	format := strings.ToLower(d.text("log.format"))
	if format != "text" && format != "json" {
		d.fail("log.format", "must be text or json, not %q", d.text("log.format"))
	}
	return Log{Level: level, JSON: format == "json"}
}
