package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strings"
)

// check refuses settings that contradict each other.
func (c *Config) check() error {
	d, r := c.Database, c.Redis
	const unchecked = "can be any only with tls_ca_file, or anyone's certificate would pass"
	err := cmp.Or(
		refuse("redis.cluster", r.Cluster && r.MasterName != "", "cannot go with redis.master_name; choose Cluster or Sentinel"),
		refuse("redis.db", r.Cluster && r.DB != 0, "must be 0 with redis.cluster"),
		refuse("redis.addrs", len(r.Addrs) > 1 && !r.Cluster && r.MasterName == "", "several addresses need redis.cluster or redis.master_name"),
		refuse("database.tls_server_name", d.TLSServerName == anyName && d.TLSCAFile == "", unchecked),
		refuse("redis.tls_server_name", r.TLSServerName == anyName && r.TLSCAFile == "", unchecked),
		refuse("metrics.addr", sameSocket(c.Metrics.Addr, c.HTTP.Addr), "must not be http.addr, because metrics show sales volume"),
		refuse("webhook.secret", c.Webhook.Secret != "" && c.Webhook.Secret == c.Payment.Secret, "must not be payment.secret, or the receiver could mark orders paid"),
	)
	for _, key := range keys {
		for needed := range strings.FieldsSeq(tag(key, "needs")) {
			err = cmp.Or(err, refuse(key, c.field(needed).IsZero() && !c.field(key).IsZero(), "needs "+needed))
		}
	}
	return cmp.Or(err, c.SMS.check(), c.WeChat.check(), c.Alipay.check(), c.checkPublicURL())
}

// CheckServe applies the rules that only a server needs; the other commands use SQL alone.
func (c Config) CheckServe() error {
	return refuse("redis.addrs", c.Redis.Embedded() && !c.Database.Embedded(),
		"must be set when database.dsn is, or each instance would issue order IDs from a counter of its own")
}

// Fault puts a setting's name before what is wrong with its value, such as the file that it names.
func Fault(key string, err error) error { return fmt.Errorf("%s: %w", label(key), err) }

func refuse(key string, when bool, why string) error {
	if when {
		return errors.New(label(key) + ": " + why)
	}
	return nil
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
