package api_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestEveryRouteLetsInExactlyItsRoles(t *testing.T) {
	l := startLife(t, withCodesInLog, startReceiver(t).tweak, StartGateways(t).Tweak)
	l.AwaitMetric(`voucherd_job_seconds_count{name="schedule_reconciliation"}`, 1)
	l.AwaitOutbox() // which would change rows by itself
	rival := l.NewShop()
	revoked := l.newKey(l.shop, "redeem", "top-up", "read")
	revoked.revoke().OK()
	callers := map[string]caller{
		"visitor": as(l.Anonymous()), "stranger": as(l.User()), "buyer": as(l.buyer), "admin": as(l.Admin()),
		"cashier": as(l.shop.Cashier), "owner": as(l.shop.Owner), "rival cashier": as(rival.Cashier), "rival owner": as(rival.Owner),
		"staff with an unknown role": l.asStaffWithRole("manager"), "staff with the role admin": l.asStaffWithRole("admin"),
		"redeem key": as(l.newKey(l.shop, "redeem").Client), "top-up key": as(l.newKey(l.shop, "top-up").Client), "read key": as(l.newKey(l.shop, "read").Client),
		"rival key": as(l.newKey(rival, "redeem", "top-up", "read").Client), "revoked key": as(revoked.Client),
	}
	require.Len(t, callers, len(everyCaller))

	var walked []string
	for _, row := range accessRows(l) {
		walked = append(walked, row.route)
		method, path, _ := strings.Cut(row.route, " ")
		if refused := slices.DeleteFunc(slices.Clone(everyCaller), row.who.includes); len(refused) > 0 {
			try := row.prepare(method, path)
			before := l.everyRow()
			for _, name := range refused {
				reply := callers[name](try)
				assert.Equal(t, row.who.refusalOf(name), reply.Code, "as %s: %s", name, reply)
			}
			assert.Equal(t, before, l.everyRow(), "a refused %s changed something", row.route)
		}
		for _, name := range row.who.callers {
			reply := callers[name](row.prepare(method, path))
			assert.True(t, reply.Code == "" && reply.Status < http.StatusBadRequest, "as %s: %s", name, reply)
		}
	}
	assert.ElementsMatch(t, l.App.Handler.Routes(), walked, "every route needs a row in accessRows")
}

func (a audience) includes(name string) bool { return slices.Contains(a.callers, name) }

func (a audience) refusalOf(name string) string {
	switch {
	case slices.Contains(theNobodies, name) || a.refusal == "unauthorized":
		return "unauthorized"
	case name == "rival key" && a.includes("read key"): // to which another shop's order does not exist
		return a.refusal
	case slices.Contains(theKeys, name):
		return "forbidden"
	}
	return a.refusal
}

// caller makes a call as one kind of person.
type caller func(call) *Reply

func as(c *Client) caller { return func(try call) *Reply { return try(c) } }

// asStaffWithRole has a role that the API would not give, but an edit by hand might. It has it only
// during its own calls, since the staff list would show the role, which the contract does not allow.
func (l *life) asStaffWithRole(role string) caller {
	member := l.User()
	id := accountID(member)
	return func(try call) *Reply {
		l.Exec(l.t, "INSERT INTO tb_shop_staff (shop_id, user_id, role) VALUES (?, ?, ?)", l.shop.ID, id, role)
		defer l.Exec(l.t, "DELETE FROM tb_shop_staff WHERE user_id = ?", id)
		return try(member)
	}
}

// everyRow is all that SQL holds, as sorted lines of text.
func (l *life) everyRow() []string {
	var lines []string
	for _, table := range l.Tables(l.t) {
		lines = append(lines, l.rowsAsText(table)...)
	}
	slices.Sort(lines)
	return lines
}

func (l *life) rowsAsText(table string) (lines []string) {
	rows, err := l.SQL.QueryContext(l.t.Context(), "SELECT * FROM "+table)
	require.NoError(l.t, err)
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	require.NoError(l.t, err)
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		require.NoError(l.t, rows.Scan(targets...))
		lines = append(lines, fmt.Sprint(table, values))
	}
	require.NoError(l.t, rows.Err())
	return lines
}
