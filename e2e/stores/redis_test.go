//go:build linux

package stores_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func portOf(addr string) string { return addr[strings.LastIndex(addr, ":")+1:] }

func freeAddr(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// startRedis starts a server with more lines of configuration, and returns its address. With certificates, it speaks only TLS.
func startRedis(t *testing.T, certs *certificates, lines ...string) string {
	NeedStack(t)
	addr, dir := freeAddr(t), t.TempDir()
	args := []string{filepath.Join(dir, "redis.conf")}
	if strings.HasPrefix(strings.Join(lines, ""), "sentinel ") {
		args = append(args, "--sentinel")
	}
	lines = append(lines, "bind 127.0.0.1", "dir "+dir, "port "+portOf(addr))
	if certs != nil {
		lines = append(lines, "port 0", "tls-port "+portOf(addr), "tls-replication yes", "tls-cluster yes",
			"tls-ca-cert-file "+certs.ca, "tls-cert-file "+certs.cert, "tls-key-file "+certs.key)
	}
	require.NoError(t, os.WriteFile(args[0], []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	server := exec.Command("redis-server", args...)
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(t, server.Start())
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	await(t, "Redis", func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	})
	return addr
}
