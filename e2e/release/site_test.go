package release_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// site is one deployment: its stores start with no schema, and any binary can run on them.
type site struct {
	t     *testing.T
	env   []string
	mySQL *sql.DB // nil on the embedded stores
	users int64
	// newest is the binary that started last. It runs the commands, since a release's refuse a later schema.
	newest Binary
}

func embeddedSite(t *testing.T) *site {
	return &site{t: t, env: []string{
		"VOUCHERD_DATA_DIR=" + t.TempDir(),
		"VOUCHERD_DEMO=false",
		"VOUCHERD_PAYMENT_SECRET=" + PaymentSecret,
		"VOUCHERD_TIMEZONE=" + middayZone(time.Now()),
	}}
}

func mySQLSite(t *testing.T) *site {
	NeedStack(t)
	NewStores(t) // for an empty Redis, which is this test's alone
	s := embeddedSite(t)
	dsn, db := ScratchDatabase(t)
	s.env, s.mySQL = append(s.env, "VOUCHERD_DATABASE_DSN="+dsn), db
	for _, setting := range os.Environ() {
		if strings.HasPrefix(setting, "VOUCHERD_REDIS_") {
			s.env = append(s.env, setting)
		}
	}
	return s
}

func onBothStores(t *testing.T, test func(*testing.T, *site)) {
	t.Run("SQLite", func(t *testing.T) { test(t, embeddedSite(t)) })
	t.Run("MySQL", func(t *testing.T) { test(t, mySQLSite(t)) })
}

// middayZone names a zone in which the business day is hours from turning.
func middayZone(now time.Time) string {
	hoursWest := now.UTC().Hour() - 12
	if hoursWest == 0 {
		hoursWest = 1 // UTC would hide a time that is read in the wrong zone
	}
	return fmt.Sprintf("Etc/GMT%+d", hoursWest)
}

// instance is a binary that serves a site.
type instance struct {
	*Server
	site    *site
	process *Process
}

func (s *site) start(binary Binary) *instance {
	s.t.Helper()
	s.newest = binary
	process := binary.Spawn(s.t, s.env...)
	s.t.Cleanup(func() {
		if s.t.Failed() {
			s.t.Logf("the log of %s:\n%s", process.URL, process.Stderr)
		}
	})
	return &instance{Attach(s.t, process), s, process}
}

func (s *site) requireCleanAudit() {
	s.t.Helper()
	result := s.newest.Run(s.t, s.env, "audit")
	require.Zero(s.t, result.Exit, "the audit: %s%s", result.Stdout, result.Stderr)
}

// newUsers logs in n new users with the `token` command.
func (in *instance) newUsers(n int, flags ...string) []*Client {
	t := in.site.t
	t.Helper()
	first := 13900000001 + in.site.users
	in.site.users += int64(n)
	args := append([]string{"token", strconv.FormatInt(first, 10), "--count", strconv.Itoa(n)}, flags...)
	result := in.site.newest.Run(t, in.site.env, args...)
	var clients []*Client
	for i, token := range strings.Fields(result.Stdout) {
		clients = append(clients, in.WithToken(token))
		clients[i].Phone = strconv.FormatInt(first+int64(i), 10)
	}
	require.Len(t, clients, n, result.Stderr)
	return clients
}

// newShop creates a shop with every field set, and its staff. It returns the admin who did so too.
func (in *instance) newShop() (*Shop, *Client) {
	in.site.t.Helper()
	admin, staff := in.newUsers(1, "--admin")[0], in.newUsers(2)
	id := admin.Post(M{
		"name": `茶餐厅 "老街" 🍵`, "typeId": 1, "address": "金华路 29 号, O'Neil's", "area": "大关", "images": "https://example.com/a.jpg",
		"x": 120.149192, "y": 30.316078, "avgPrice": 80, "sold": 4215, "comments": 3035, "score": 37, "openHours": "10:00-22:00",
	}, "/shop").OK().Int("")
	admin.Do(http.MethodPut, M{"phone": staff[0].Phone, "role": "owner"}, "/shop/%d/staff", id).OK()
	staff[0].Do(http.MethodPut, M{"phone": staff[1].Phone, "role": "cashier"}, "/shop/%d/staff", id).OK()
	return in.ShopOf(id, staff[0], staff[1]), admin
}

// await polls on the test's own goroutine, so that the condition may use a Reply's assertions.
func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	deadline, ticks := time.After(30*time.Second), time.Tick(50*time.Millisecond)
	for !condition() {
		select {
		case <-deadline:
			require.FailNow(t, "gave up waiting for "+what)
		case <-ticks:
		}
	}
}

// beatDeadline repeats an attempt with more and more seconds until it is quick enough.
// An order's deadline must be near, or the test would be slow, yet a busy machine can miss a near one.
func beatDeadline(t *testing.T, attempt func(seconds int) bool) {
	t.Helper()
	for seconds := 2; !attempt(seconds); seconds *= 2 {
		require.Less(t, seconds, 16, "no attempt was done before its deadline")
	}
}

func TestBusinessDayIsNeverAboutToTurn(t *testing.T) {
	for hour := range 24 {
		now := time.Date(2026, time.December, 31, hour, 59, 0, 0, time.UTC)
		zone, err := time.LoadLocation(middayZone(now))
		require.NoError(t, err)
		require.InDelta(t, 12, now.In(zone).Hour(), 1, zone)
	}
}
