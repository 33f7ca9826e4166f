package config

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The business zone must load on a host with no zone files.
	"unicode"

	"github.com/go-sql-driver/mysql"
)

// A parser turns a setting's text into its value. Its error quotes the text only if that cannot be a secret.
// A list's parser gets one item at a time, and returns the slice that the item stands for.
type parser func(key, text string) (any, error)

// parsers are found by a setting's parse tag, or else by its Go type.
var parsers = map[string]parser{
	"string": asTyped, "password": asTyped, "int": number, "*time.Location": zone,
	"addr": addr, "dsn": dsn, "url": webURL, "webhook secret": webhookSecret, "origins": origins,
	"addrs": addrs, "[]netip.Prefix": networks, "base url": baseURL, "digits": digitsOnly, "api v3 key": apiV3Key,
	"sms provider":    oneOf("aliyun or tencent", map[string]any{Aliyun: Aliyun, Tencent: Tencent}),
	"wechat channels": oneOf("jsapi, h5 or qr", map[string]any{"jsapi": []string{"jsapi"}, "h5": []string{"h5"}, "qr": []string{"qr"}}),
	"alipay channels": oneOf("h5, page or qr", map[string]any{"h5": []string{"h5"}, "page": []string{"page"}, "qr": []string{"qr"}}),
	"bool": oneOf("true or false", map[string]any{
		"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false,
	}),
	"slog.Level": oneOf("debug, info, warn or error", map[string]any{
		"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "warning": slog.LevelWarn, "error": slog.LevelError,
	}),
	"log format": oneOf("text or json", map[string]any{"text": false, "json": true}),
}

// set stores one setting. One with no text keeps its zero value.
func (c *Config) set(key, typed string) error {
	field, text := c.field(key), strings.TrimSpace(typed)
	if isPassword(key) {
		text = strings.TrimRight(typed, "\r\n") // It keeps spaces, but not the line end that a file of secrets leaves.
	}
	if text == "" {
		return must(tag(key, "default") == "" || isList(key), "not be empty; leave it out to get %s", tag(key, "default"))
	}
	items := []string{text}
	if isList(key) {
		items = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '，' || unicode.IsSpace(r) })
	}
	for _, item := range items {
		value, err := parserOf(key)(key, item)
		switch {
		case err != nil:
			return err
		case isList(key):
			field.Set(reflect.AppendSlice(field, reflect.ValueOf(value)))
		default:
			field.Set(reflect.ValueOf(value))
		}
	}
	return nil
}

func parserOf(key string) parser {
	return parsers[cmp.Or(tag(key, "parse"), settings[key].Type.String())]
}
func isList(key string) bool     { return settings[key].Type.Kind() == reflect.Slice }
func isPassword(key string) bool { return tag(key, "parse") == "password" }

func must(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf("must "+format, args...)
}

func asTyped(_, text string) (any, error) { return text, nil }

func oneOf(choices string, values map[string]any) parser {
	return func(_, text string) (any, error) {
		value, ok := values[strings.ToLower(text)]
		return value, must(ok, "be %s, not %q", choices, text)
	}
}

func number(key, text string) (any, error) {
	least, _ := strconv.Atoi(tag(key, "min"))
	n, err := strconv.Atoi(text)
	return n, must(err == nil && n >= least, "be a whole number, at least %d, not %q", least, text)
}

func zone(_, name string) (any, error) {
	loaded, err := time.LoadLocation(name)
	// "Local" would let two hosts disagree on when a day begins.
	return loaded, must(err == nil && name != "Local" && name != "localtime", "be an IANA zone such as Asia/Shanghai or UTC, not %q", name)
}

func addr(_, text string) (any, error) {
	_, _, ok := splitAddr(text)
	return text, cmp.Or(
		must(!strings.ContainsAny(text, "@/"), "be host:port, not a URL"), // which may hold a password
		must(ok, "be host:port, with a port up to 65535, not %q", text))
}

func addrs(key, text string) (any, error) {
	_, err := addr(key, text)
	return []string{text}, err
}

func splitAddr(text string) (host string, port uint64, ok bool) {
	host, digits, _ := net.SplitHostPort(text) // If it fails, there are no digits.
	port, err := strconv.ParseUint(digits, 10, 16)
	return host, port, err == nil
}

// dsn hides the driver's own errors. They quote parts of the DSN, which may be the password.
func dsn(_, text string) (any, error) {
	return text, must(validDSN(text), "look like user:password@tcp(host:3306)/database?option=value, with valid options")
}

func validDSN(text string) bool {
	defer func() { _ = recover() }() // The driver panics on an option that it has dropped, such as strict.
	parsed, err := mysql.ParseDSN(text)
	isURL := strings.HasPrefix(text, "mysql://") || strings.HasPrefix(text, "jdbc:")
	return err == nil && !isURL && (strings.HasPrefix(parsed.Net, "tcp") || parsed.Net == "unix")
}

func webURL(_, text string) (any, error) {
	u, err := url.Parse(text)
	return text, must(err == nil && u.Hostname() != "" && (u.Scheme == "http" || u.Scheme == "https"), "be an http:// or https:// URL")
}

// baseURL is an address to which paths are added.
func baseURL(key, text string) (any, error) {
	_, err := webURL(key, text)
	return strings.TrimRight(text, "/"), cmp.Or(err, must(!strings.ContainsAny(text, "?#@ "), "have no query, fragment, user or space"))
}

// digitsOnly does not quote the text, which may be a secret that was pasted into the wrong setting.
func digitsOnly(_, text string) (any, error) {
	return text, must(strings.Trim(text, "0123456789") == "", "be digits only")
}

func apiV3Key(_, text string) (any, error) {
	return text, must(len(text) == 32, "be the 32 characters that were set as the APIv3 key, not %d", len(text))
}

func webhookSecret(_, text string) (any, error) {
	const minBytes = 24 // the shortest key that Standard Webhooks allows
	encoded, prefixed := strings.CutPrefix(text, "whsec_")
	raw, err := base64.StdEncoding.DecodeString(encoded)
	return text, must(prefixed && err == nil && len(raw) >= minBytes,
		"be whsec_ followed by at least %d bytes in base64, as from `openssl rand -base64 32`", minBytes)
}
