//go:build linux

package stores_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// certificates are the files of a private CA, and of one certificate from it for servers and clients alike.
type certificates struct{ ca, cert, key string }

func newCertificates(t *testing.T) *certificates {
	dir := t.TempDir()
	write := func(name, kind string, der []byte, err error) string {
		require.NoError(t, err)
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	from, to := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	ca := &x509.Certificate{Subject: pkix.Name{CommonName: rand.Text()}, NotBefore: from, NotAfter: to,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	leaf := &x509.Certificate{Subject: pkix.Name{CommonName: "store"}, NotBefore: from, NotAfter: to,
		DNSNames: []string{"store.test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	var files certificates
	der, err := x509.CreateCertificate(rand.Reader, ca, ca, key.Public(), key)
	files.ca = write("ca.pem", "CERTIFICATE", der, err)
	der, err = x509.CreateCertificate(rand.Reader, leaf, ca, key.Public(), key)
	files.cert = write("cert.pem", "CERTIFICATE", der, err)
	der, err = x509.MarshalPKCS8PrivateKey(key)
	files.key = write("key.pem", "PRIVATE KEY", der, err)
	return &files
}

// checkTLS sells through a store that takes only TLS and asks for a certificate. Then it gets each setting wrong.
func checkTLS(t *testing.T, section string, certs *certificates, env []string) {
	set := func(name, value string) string {
		return "VOUCHERD_" + strings.ToUpper(section+"_tls_"+name) + "=" + value
	}
	env = slices.Clip(append(env, "VOUCHERD_DATA_DIR="+t.TempDir(), set("ca_file", certs.ca), set("cert_file", certs.cert), set("key_file", certs.key)))
	s := openSite(t, Today, admins(t, env, "13800000001", "1"), env)
	s.buyers[0].Buy(s.sale).OK()
	s.process.Stop(t)
	for _, name := range []string{"store.test", "any"} {
		Spawn(t, append(env, set("server_name", name))...).Stop(t)
	}

	other := newCertificates(t)
	for _, c := range []struct {
		blamed string
		wrong  []string
	}{
		{"ca_file", []string{set("ca_file", "missing.pem")}},
		{"ca_file", []string{set("ca_file", certs.key)}},
		{"ca_file", []string{set("ca_file", other.ca)}},
		{"ca_file", []string{set("ca_file", other.ca), set("server_name", "any")}},
		{"ca_file", []string{set("ca_file", "")}},
		{"server_name", []string{set("ca_file", ""), set("server_name", "any")}},
		{"server_name", []string{set("server_name", "other.test")}},
		{"key_file", []string{set("key_file", other.key)}},
		{"key_file", []string{set("key_file", "")}},
		{"cert_file", []string{set("cert_file", "missing.pem")}},
	} {
		assert.Contains(t, serveFails(t, slices.Concat(env, c.wrong)...), section+".tls_"+c.blamed, "%s", c.wrong)
	}
}

func TestSQLWithAPrivateCA(t *testing.T) {
	kind, certs := needMySQL(t), newCertificates(t)
	stack := launch(t, kind, "--ssl-ca="+certs.ca, "--ssl-cert="+certs.cert, "--ssl-key="+certs.key)
	dsn := stack.Setting("DATABASE_DSN")
	// The DSN's own word on TLS must not weaken the settings.
	checkTLS(t, "database", certs, withDSN(stack, newDBA(t, dsn).plainUser(dsn, "REQUIRE X509")+"?tls=preferred"))
}

func TestRedisWithAPrivateCA(t *testing.T) {
	certs := newCertificates(t)
	t.Run("alone", func(t *testing.T) {
		checkTLS(t, "redis", certs, []string{"VOUCHERD_REDIS_ADDRS=" + startRedis(t, certs)})
	})
	t.Run("Sentinel", func(t *testing.T) {
		monitor := "sentinel monitor main 127.0.0.1 " + portOf(startRedis(t, certs)) + " 1"
		sentinels := startRedis(t, certs, monitor) + "," + startRedis(t, certs, monitor)
		checkTLS(t, "redis", certs, []string{"VOUCHERD_REDIS_ADDRS=" + sentinels, "VOUCHERD_REDIS_MASTER_NAME=main"})
	})
	t.Run("Cluster", func(t *testing.T) {
		addr := startRedis(t, certs, "cluster-enabled yes", "cluster-announce-ip 127.0.0.1", "cluster-port "+portOf(freeAddr(t)))
		secure, err := config.Redis{TLSCAFile: certs.ca, TLSCertFile: certs.cert, TLSKeyFile: certs.key}.TLSConfig()
		require.NoError(t, err)
		node := redis.NewClient(&redis.Options{Addr: addr, TLSConfig: secure})
		t.Cleanup(func() { _ = node.Close() })
		require.NoError(t, node.Do(t.Context(), "CLUSTER", "ADDSLOTSRANGE", 0, 16383).Err())
		await(t, "the cluster", func() bool { return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
		checkTLS(t, "redis", certs, []string{"VOUCHERD_REDIS_ADDRS=" + addr, "VOUCHERD_REDIS_CLUSTER=true"})
	})
}
