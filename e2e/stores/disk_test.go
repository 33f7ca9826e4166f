//go:build linux

package stores_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// fillUp makes shops until one is refused, and returns how many were acknowledged.
func fillUp(t *testing.T, admin *Client) (made int) {
	for ; ; made++ {
		require.Less(t, made, 2000, "the disk never filled")
		shop := shopNamed(fmt.Sprint("Filler ", made))
		shop["address"] = strings.Repeat("路", 250)
		if reply := admin.Post(shop, "/shop"); !reply.Success {
			reply.Refused("busy")
			return made
		}
	}
}

func (s *site) checkFull(t *testing.T, name string) {
	assert.False(t, isReady(s.Server))
	s.Anonymous().Get("/healthz").OK()
	s.Anonymous().Get("/voucher/%d", s.sale).OK()
	await(t, "the disk in the log", func() bool { return strings.Contains(s.Log.String(), name+": the disk is full") })
}

// checkRecovered starts with /readyz, since a balancer sends nothing else to an instance that is not ready.
func (s *site) checkRecovered(t *testing.T, fillers int) {
	await(t, "readiness", func() bool { return isReady(s.Server) })
	s.buyers[1].Buy(s.sale).OK()
	found := 0
	for page := 1; found == (page-1)*10; page++ {
		found += s.Anonymous().Get("/shop/of/name?name=Filler&current=%d", page).OK().Len("")
	}
	assert.Equal(t, fillers, found)
}

// The server gets a small file system of its own, in a namespace that ends with it.
func TestFullDiskUnderSQLiteIsBusyUntilThereIsRoom(t *testing.T) {
	seed, disk := t.TempDir(), t.TempDir()
	if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", disk).Run() != nil {
		Skip(t, "unshare, and the right to mount in a user namespace")
	}
	onSmallDisk := Today.Under("unshare", "-rm", "sh", "-ec", `mount -t tmpfs -o size=8m tmpfs "$1"; cp "$0"/* "$1"; shift; exec "$@"`, seed, disk)
	s := openSite(t, onSmallDisk, admins(t, []string{"VOUCHERD_DATA_DIR=" + seed}, "13800000001", "2"), []string{"VOUCHERD_DATA_DIR=" + disk})
	admin := s.buyers[0]
	ordinary := s.ShopOf(admin.Get("/voucher/%d", s.sale).OK().Int("shopId"), admin, admin).Ordinary()
	ballast := filepath.Join(fmt.Sprintf("/proc/%d/root", s.process.Cmd.Process.Pid), disk, "ballast")
	require.ErrorIs(t, os.WriteFile(ballast, make([]byte, 8<<20), 0o600), syscall.ENOSPC)

	fillers := fillUp(t, admin)
	s.checkFull(t, filepath.Join(disk, "voucherd.db"))
	s.buyers[1].Buy(s.sale).Refused("busy")
	s.buyers[1].Post(M{"voucherId": ordinary}, "/voucher-order").Refused("busy")
	assert.False(t, isReady(s.Server))

	require.NoError(t, os.Remove(ballast))
	s.checkRecovered(t, fillers)
	assert.EqualValues(t, 99, s.Anonymous().Get("/voucher/%d", s.sale).OK().Int("stock"))
}

// A quota refuses a write with another error than a full disk does. So does this limit on a file's size.
func TestQuotaUnderSQLiteIsBusyUntilThereIsRoom(t *testing.T) {
	if _, err := exec.LookPath("prlimit"); err != nil {
		Skip(t, "prlimit")
	}
	dir := t.TempDir()
	env := []string{"VOUCHERD_DATA_DIR=" + dir}
	s := openSite(t, Today, admins(t, env, "13800000001", "2"), env)
	limit := func(bytes string) {
		require.NoError(t, exec.Command("prlimit", "--pid", fmt.Sprint(s.process.Cmd.Process.Pid), "--fsize="+bytes+":").Run())
	}
	limit("500000")
	fillers := fillUp(t, s.buyers[0])
	s.checkFull(t, filepath.Join(dir, "voucherd.db"))
	limit("unlimited")
	s.checkRecovered(t, fillers)
}

// All tables share one file that may not grow. It is always MySQL, since MariaDB ends itself when that file is full.
func TestFullTablespaceIsBusyUntilThereIsRoom(t *testing.T) {
	stack := launch(t, "mysql", "--innodb-file-per-table=0", "--innodb-data-file-path=ibdata1:12M:autoextend:max:24M")
	s := openSite(t, Today, admins(t, stack.Settings, "13800000001", "2"), stack.Settings)
	d := newDBA(t, stack.Setting("DATABASE_DSN"))
	d.exec("CREATE TABLE ballast (id INT AUTO_INCREMENT PRIMARY KEY, weight LONGBLOB)")
	for size := 1 << 20; size > 1<<10; {
		if _, err := d.Exec("INSERT INTO ballast (weight) VALUES (REPEAT('x', ?))", size); err != nil {
			size /= 4
		}
	}

	fillers := fillUp(t, s.buyers[0])
	s.checkFull(t, "MySQL at "+stack.Addr(t, "mysql"))

	d.exec("DROP TABLE ballast")
	s.checkRecovered(t, fillers)
}
