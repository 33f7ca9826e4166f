package config

import (
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	secret = "whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA" // all zeros
	sample = `# 设置
http:
  addr: 0.0.0.0:9000
  trusted_proxies: 192.0.2.0/24
data_dir: /srv/数据
upload_dir: /srv/imgs
database:
  dsn: app:pw@tcp(db:3306)/shop
  max_conns: 10
redis:
  addrs: [a:26379, b:26379]
  username: app
  password: 0123
  db: 2
  master_name: main
  sentinel_password: 1e3
  tls: yes
timezone: Europe/Paris
demo: true
sms:
  webhook_url: https://sms.example/send
  log_codes: on
  hourly_cap: 50
payment:
  secret: ` + secret + `
metrics.addr: 127.0.0.1:9001
log: {level: DEBUG, format: json}
`
)

// load reads a file with the given text, in an environment that holds only the
// given settings.
func load(t *testing.T, text string, env ...string) (Config, error) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, envPrefix) {
			t.Setenv(name, "")
			require.NoError(t, os.Unsetenv(name))
		}
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	if text == "" {
		return Load("")
	}
	file := filepath.Join(t.TempDir(), "settings.txt")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return Load(file)
}

func mustLoad(t *testing.T, text string, env ...string) Config {
	t.Helper()
	c, err := load(t, text, env...)
	require.NoError(t, err)
	return c
}

func TestDefaultsNeedNoServers(t *testing.T) {
	c := mustLoad(t, "")
	assert.Equal(t, "127.0.0.1:8081", c.HTTP.Addr)
	assert.Equal(t, filepath.Join("data", "uploads"), c.UploadDir)
	assert.Equal(t, "Asia/Shanghai", c.Zone.String())
	assert.Equal(t, Database{MaxConns: 48}, c.Database)
	assert.Equal(t, SMS{LogCodes: true, HourlyCap: 20000}, c.SMS)
	assert.True(t, c.Demo && c.Database.Embedded() && c.Redis.Embedded())
	require.NoError(t, c.CheckServe())

	assert.Equal(t, c, mustLoad(t, "---\n# nothing yet\nhttp:\nredis:\n  db:\n", "VOUCHERD_TIMEZONE="))
	t.Setenv("VOUCHERD_DEMO", "false")
	assert.Equal(t, c, Default())
}

func TestFileSetsEverySetting(t *testing.T) {
	c := mustLoad(t, sample)
	want := Config{
		DataDir: "/srv/数据", UploadDir: "/srv/imgs", Zone: c.Zone, Demo: true,
		Database: Database{DSN: "app:pw@tcp(db:3306)/shop", MaxConns: 10},
		Redis: Redis{
			Addrs: []string{"a:26379", "b:26379"}, Username: "app", Password: "0123", DB: 2,
			MasterName: "main", SentinelPassword: "1e3", TLS: true,
		},
		SMS: SMS{WebhookURL: "https://sms.example/send", LogCodes: true, HourlyCap: 50},
		Log: Log{Level: slog.LevelDebug, JSON: true},
	}
	want.HTTP.Addr, want.Metrics.Addr, want.Payment.Secret = "0.0.0.0:9000", "127.0.0.1:9001", secret
	want.HTTP.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}
	assert.Equal(t, want, c)
	assert.Equal(t, "Europe/Paris", c.Zone.String())
}

func TestEnvironmentOverridesTheFile(t *testing.T) {
	c := mustLoad(t, sample, "VOUCHERD_REDIS_ADDRS=x:1, y:2，z:3,", "VOUCHERD_DEMO=false",
		"VOUCHERD_METRICS_ADDR=:7000", "VOUCHERD_DATABASE_MAX_CONNS=010\r")
	assert.Equal(t, []string{"x:1", "y:2", "z:3"}, c.Redis.Addrs)
	assert.False(t, c.Demo)
	assert.Equal(t, ":7000", c.Metrics.Addr)
	assert.Equal(t, 10, c.Database.MaxConns)
	assert.Equal(t, "main", c.Redis.MasterName)
}

func TestFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want, crlf := mustLoad(t, sample), strings.ReplaceAll(sample, "\n", "\r\n")
	saved := map[string]string{"CRLF": crlf, "BOM": "\ufeff" + crlf, "no last newline": strings.TrimSpace(sample)}
	for name, order := range map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian} {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		saved[name] = text
	}
	for name, text := range saved {
		assert.Equal(t, want, mustLoad(t, text), name)
	}
}

func TestPasswordsStayAsTyped(t *testing.T) {
	for _, password := range []string{"0123", "1e3", "0x1F", "1_000", "1.10", "true", "no", "2026-01-01", "a#b", "null", "~"} {
		c := mustLoad(t, "redis:\n  addrs: a:1\n  password: "+password)
		assert.Equal(t, password, c.Redis.Password)
	}
}

func TestExternalDatabaseTurnsDemoOffAndNeedsRedisToServe(t *testing.T) {
	c := mustLoad(t, "", "VOUCHERD_DATABASE_DSN=app@tcp(vtgate:15306)/")
	assert.False(t, c.Demo || c.SMS.LogCodes)
	require.ErrorContains(t, c.CheckServe(), "VOUCHERD_REDIS_ADDRS")
	require.NoError(t, mustLoad(t, sample).CheckServe())
}

func TestVariablesOfTestsAndKubernetesAreIgnored(t *testing.T) {
	assert.Equal(t, Default(), mustLoad(t, "", "VOUCHERD_TEST_STACK=mysql", "VOUCHERD_SERVICE_HOST=10.0.0.1",
		"VOUCHERD_PORT=tcp://10.0.0.1:80", "VOUCHERD_REDIS_PORT_6379_TCP_ADDR=10.0.0.2", "VOUCHERD_SERVICE_PORT_HTTP=80"))
}

func TestBothListenersMayAskForAFreePort(t *testing.T) {
	c := mustLoad(t, "http.addr: 127.0.0.1:0\nmetrics.addr: 127.0.0.1:0")
	assert.Equal(t, c.HTTP.Addr, c.Metrics.Addr)
}

func TestWrongSettingIsNamedInOneLineWithoutSecrets(t *testing.T) {
	for input, want := range map[string]string{
		"VOUCHERD_REDIS_ADDR=a:1":                           "did you mean VOUCHERD_REDIS_ADDRS?",
		"VOUCHERD_DSN=hunter2":                              "did you mean VOUCHERD_DATABASE_DSN?",
		"VOUCHERD_PORT=8080":                                `unknown environment variable "VOUCHERD_PORT"`,
		"VOUCHERD_DEMO=maybe":                               "demo (VOUCHERD_DEMO): must be true or false",
		"VOUCHERD_DATABASE_DSN=app:hunter2@db/shop":         "database.dsn",
		"VOUCHERD_DATABASE_DSN=app:hunter2/x@tcp(db)":       "database.dsn",
		"VOUCHERD_DATABASE_DSN=mysql://a:hunter2@db:1/x":    "database.dsn",
		"VOUCHERD_DATABASE_DSN=a:hunter2@tcp(b)/?strict=1":  "database.dsn",
		"VOUCHERD_REDIS_ADDRS=redis://:hunter2@a:1":         "not a URL",
		"VOUCHERD_PAYMENT_SECRET=hunter2":                   "payment.secret",
		"VOUCHERD_PAYMENT_SECRET=whsec_hunter22":            "at least 24 bytes",
		"VOUCHERD_SMS_WEBHOOK_URL=sms.example/?key=hunter2": "sms.webhook_url",
		"VOUCHERD_REDIS_PASSWORD=hunter2":                   "needs redis.addrs",

		"\nredis:\n  pasword: hunter2":  `line 3: unknown setting "redis.pasword"; did you mean redis.password?`,
		"databse:\n  dsn: hunter2":      "did you mean database.dsn?",
		"data-dir: x":                   "did you mean data_dir?",
		"redis: {password:hunter2}":     "redis.password",
		"redis:\n  password:hunter2":    "a plain space after the colon",
		"redis:\n\tdb: 1":               "not tabs",
		"redis.password: *hunter2":      "needs quotes",
		"redis.password: !hunter2":      "quote it",
		"redis.password: &hunter2":      "quote it",
		"demo: true\n---\ndemo: false":  "demo is set twice",
		"demo: [true]":                  "demo must be one plain value",
		"data_dir: \xca\xfd\xbe\xdd":    "save the file as UTF-8",
		"http: 8081":                    "http must hold",
		"http.addr: 8081":               "must be host:port",
		"http.addr: a:99999":            "must be host:port",
		"metrics.addr: :8081":           "must not be http.addr",
		"metrics.addr: localhost:8081":  "must not be http.addr",
		"timezone: Local":               "IANA zone",
		"timezone: Beijing":             "IANA zone",
		`timezone: ""`:                  "timezone (VOUCHERD_TIMEZONE): must not be empty",
		"database.max_conns: 3":         "at least 4",
		"sms.hourly_cap: 1.5":           "whole number",
		"log.level: loud":               "log.level",
		"log.format: xml":               "log.format",
		"redis.addrs: a:1,b:2":          "need redis.cluster or redis.master_name",
		"redis.cluster: true":           "needs redis.addrs",
		"redis: {cluster: true, db: 1}": "must be 0",

		"redis: {cluster: true, master_name: m}":          "choose Cluster or Sentinel",
		"redis: {addrs: a:1, sentinel_password: hunter2}": "needs redis.master_name",

		"webhook.url: https://a:hunter2@b.example":             "webhook.url (VOUCHERD_WEBHOOK_URL): needs webhook.secret",
		"webhook.url: b.example/hunter2":                       "must be an http:// or https:// URL",
		"webhook.secret: " + secret:                            "needs webhook.url",
		"webhook: {url: 'https://b.example', secret: hunter2}": "must be whsec_",
		"http.cors_origins: '*'":                               "without *",
		"http.cors_origins: https://*.example.com":             "without *",
		"http.cors_origins: shop.example":                      "http.cors_origins (VOUCHERD_HTTP_CORS_ORIGINS): must list origins such as",
		"http.cors_origins: https://shop.example/app":          "no path",
		"http.cors_origins: https://a:hunter2@shop.example":    "no path, query or user",

		"{webhook.url: 'https://b.example', webhook.secret: " + secret + ", payment.secret: " + secret + "}": "must not be payment.secret",
	} {
		text, env := input, []string(nil)
		if strings.HasPrefix(input, envPrefix) {
			text, env = "", []string{input}
		}
		_, err := load(t, text, env...)
		require.ErrorContains(t, err, want, input)
		assert.NotContains(t, err.Error(), "\n", input)
		assert.NotContains(t, err.Error(), "hunter2", input)
	}
}

func TestUnreadableFileIsNamed(t *testing.T) {
	_, err := Load("missing.yaml")
	require.ErrorIs(t, err, os.ErrNotExist)
	require.ErrorContains(t, err, "missing.yaml")
	_, err = load(t, strings.Repeat("#", maxFileSize+1))
	require.ErrorContains(t, err, "larger than 1 MiB")
}

func TestManualListsEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../docs/configuration.md")
	require.NoError(t, err)
	for _, key := range keys {
		row := "| `" + key + "` | "
		if value := tag(key, "default"); value != "" {
			row += "`" + value + "`"
		}
		assert.Contains(t, string(manual), row)
	}
	_, example, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	assert.False(t, mustLoad(t, example).Redis.Embedded())
}

func TestComposePassesEverySettingOn(t *testing.T) {
	compose, err := os.ReadFile("../docker-compose.yml")
	require.NoError(t, err)
	for _, key := range keys {
		assert.Contains(t, string(compose), "\n      "+envName(key)+":")
	}
}

// The compiler does not read tags, and a misspelt one would be ignored.
func TestEveryDeclarationIsWellFormed(t *testing.T) {
	for key, field := range settings {
		assert.Regexp(t, `^(((key|default|parse|needs):"[^"]+"|unset:"on with SQLite"|min:"\d+") ?)+$`, string(field.Tag), key)
		assert.NotNil(t, parserOf(key), "the parser of %s", key)
		for needed := range strings.FieldsSeq(tag(key, "needs")) {
			assert.Contains(t, keys, needed, key)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, seed := range []string{sample, "---", "? [a]\n: b", "a: &a [*a]", "\xff\xfea\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		values, err := parse(data)
		if err == nil {
			v := withDefaults()
			require.NoError(t, v.MergeConfigMap(values))
			_, err = decode(v)
		}
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
		}
	})
}
