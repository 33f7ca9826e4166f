package contract_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// demo is a server that is set up as `go run .` is.
type demo struct{ *Server }

func asGoRun(c *config.Config) { c.Demo, c.SMS.LogCodes, c.Payment.Secret = true, true, "" }

// caller is the demo's user whom the document tells its reader to be for an operation.
func (d demo) caller(op operation) *Client {
	switch {
	case strings.HasSuffix(op.Summary, "(admin)"):
		return d.WithToken(d.App.Demo.AdminToken)
	case strings.HasSuffix(op.Summary, "(owner)"), strings.HasSuffix(op.Summary, "(cashier)"):
		return d.owner()
	}
	return d.buyer()
}

func (d demo) owner() *Client { return d.WithToken(d.App.Demo.OwnerToken) }
func (d demo) buyer() *Client { return d.WithToken(d.App.Demo.BuyerToken) }

// each runs a subtest for each operation. Logging out comes last, since the others need that login.
func (d demo) each(t *testing.T, ops []operation, test func(*testing.T, demo, request)) {
	if i := slices.IndexFunc(ops, func(op operation) bool { return op.OperationID == "logOut" }); i >= 0 {
		ops = slices.Concat(ops[:i], ops[i+1:], ops[i:i+1])
	}
	for _, op := range ops {
		t.Run(op.OperationID, func(t *testing.T) { test(t, demo{d.For(t)}, op.example(t)) })
	}
}

// plainOperations are those whose examples must work as they stand.
func plainOperations() []operation {
	return slices.DeleteFunc(operations(), func(op operation) bool {
		return exceptions[op.OperationID].why != "" || notJSON[op.OperationID] != ""
	})
}

// requireWorks also holds the document to what it requires: without any one of those inputs, the request is refused.
func requireWorks(t *testing.T, r request, c *Client) {
	t.Helper()
	for _, name := range r.required() {
		reply := r.without(name).send(c)
		assert.False(t, succeeded(reply), "%s is not needed: %s", name, reply)
	}
	reply := r.send(c)
	require.True(t, succeeded(reply), "%s", reply)
}

func TestExamplesWorkOnTheDemoAsTheyStand(t *testing.T) {
	d := demo{Start(t, asGoRun)}
	for id, e := range exceptions {
		op := operationCalled(t, id)
		assert.False(t, succeeded(op.example(t).send(d.caller(op))), "%s is excepted because %s, yet it works", id, e.why)
	}
	d.each(t, plainOperations(), func(t *testing.T, d demo, r request) { requireWorks(t, r, d.caller(r.operation)) })
}

// The opposite order shows that no example leans on another, and the other year that none has a date that runs out.
func TestExamplesNeedOnlyTheirRequiredInputsInAnyOrderOnAnyDay(t *testing.T) {
	d := demo{StartAt(t, time.Now().AddDate(5, 3, 0).Add(11*time.Hour), asGoRun)}
	ops := plainOperations()
	slices.Reverse(ops)
	d.each(t, ops, func(t *testing.T, d demo, r request) {
		// What these need depends on their other fields.
		if !slices.Contains([]string{"topUp", "previewRedemption", "closeAttempt"}, r.OperationID) {
			r = r.least()
		}
		reply := r.send(d.caller(r.operation))
		require.True(t, succeeded(reply), "%s", reply)
	})
}
