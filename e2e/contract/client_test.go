package contract_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// testdata/client is a module of its own, as a user's program is, so voucherd does not depend on the generator's runtime.
func TestGeneratedClientBuysPaysAndRedeems(t *testing.T) {
	if _, err := exec.LookPath("oapi-codegen"); err != nil {
		Skip(t, "oapi-codegen: .ci/install oapi-codegen, and put $(.ci/install --bin) on PATH")
	}
	s, dir := Start(t), t.TempDir()
	shop, buyer := s.NewShop(), s.User()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "client"))))
	runIn(t, dir, "oapi-codegen", "-generate", "types,client", "-package", "main", "-o", "api.go", filepath.Join(Root(), "handler", "openapi.yaml"))

	printed := runIn(t, dir, "go", "run", ".", s.URL, fmt.Sprint(shop.ID), shop.Owner.Token, buyer.Token)

	order := buyer.Get("/voucher-order/of/me").OK()
	require.Equal(t, 1, order.Total)
	assert.Equal(t, []string{
		"repriced to 1200, with 900 s to pay",
		"price_changed: 1200",
		"bought " + order.Text("0.id"),
		"already_ordered: " + order.Text("0.id"),
		"insufficient_balance",
		"paid: status 2",
		"redeemed: status 3",
		"wrong_state: status 3",
		"unauthorized: HTTP 401",
	}, strings.Split(strings.TrimSpace(printed), "\n"))
	assert.EqualValues(t, 3, order.Int("0.status"))
	assert.EqualValues(t, 800, buyer.Get("/shop/%d/balance", shop.ID).OK().Int("amount"))
}

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s: %s%s", program, stdout, &stderr)
	return string(stdout)
}
