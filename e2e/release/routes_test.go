package release_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openAPIFile(root string) string { return filepath.Join(root, "handler", "openapi.yaml") }

// routes lists the paths of a release's GET routes, and of those that take an idempotency key.
func (r release) routes(t *testing.T) (reads, keyed []string) {
	t.Helper()
	doc, err := openapi3.NewLoader().LoadFromFile(openAPIFile(r.dir))
	require.NoError(t, err)
	for path, item := range doc.Paths.Map() {
		if item.Get != nil {
			reads = append(reads, path)
		}
		for _, operation := range item.Operations() {
			if slices.Concat(item.Parameters, operation.Parameters).GetByInAndName("header", keyHeader) != nil {
				keyed = append(keyed, path)
			}
		}
	}
	return reads, keyed
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// fill puts values into a path as openapi.yaml spells it. Calls are written that way to be matched with it.
func fill(template string, values ...any) string {
	return fmt.Sprintf(placeholder.ReplaceAllString(template, "%v"), values...)
}

// uncovered lists the routes that the scenario leaves out.
func uncovered(routes, covered []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(routes)), func(route string) bool { return slices.Contains(covered, route) })
}

func TestRouteThatTheScenarioLeavesOutIsNoticed(t *testing.T) {
	reads, keyed := firstRelease(t).routes(t)

	assert.Contains(t, uncovered(reads, []string{"/meta"}), "/shop/{id}/statement")
	assert.Equal(t, []string{"/shop/{id}/top-up", "/voucher/{id}/stock"},
		uncovered(keyed, []string{"/voucher", "/voucher/seckill", "/voucher-order", "/shop/{id}/redeem"}))
}
