package release_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// newRefusalData matches a new kind of data in a refusal, which a new code may bring. A success's data lies deeper, under an allOf or a oneOf.
var newRefusalData = regexp.MustCompile("^added .* to the `(oneOf\\[#/components/schemas/Refusal]/)?data` response property `oneOf` list")

// openAPIBreaks lists oasdiff's errors and warnings. Left to itself it lets an optional field or a code go,
// and refuses a new code; the levels in testdata turn that round.
func openAPIBreaks(t *testing.T, earlier, later string) (breaks []string) {
	t.Helper()
	needTool(t, "oasdiff")
	report := output(t, ".", "oasdiff", "breaking", withUnnamedSuccesses(t, earlier), withUnnamedSuccesses(t, later), "--format=json", "--flatten-allof", "--flatten-params",
		"--allow-external-refs=false", "--severity-levels", filepath.Join("testdata", "oasdiff-levels.txt"))
	var changes []struct{ ID, Operation, Path, Text string }
	require.NoError(t, json.Unmarshal(report, &changes), "%s", report)
	for _, c := range changes {
		if !newRefusalData.MatchString(c.Text) {
			breaks = append(breaks, fmt.Sprintf("%s %s: %s (%s)", c.Operation, c.Path, c.Text, c.ID))
		}
	}
	return breaks
}

// withUnnamedSuccesses copies a document with each reply's success written in place. oasdiff pairs the
// choices of a oneOf by their names, and would take a success that has got a name for another one.
func withUnnamedSuccesses(t *testing.T, file string) string {
	t.Helper()
	doc, err := openapi3.NewLoader().LoadFromFile(file)
	require.NoError(t, err)
	for _, response := range doc.Components.Responses {
		if choices := response.Value.Content.Get("application/json").Schema.Value.OneOf; len(choices) > 0 {
			choices[0].Ref = ""
		}
	}
	encoded, err := doc.MarshalJSON()
	require.NoError(t, err)
	copied := filepath.Join(t.TempDir(), "openapi.json")
	require.NoError(t, os.WriteFile(copied, encoded, 0o600))
	return copied
}

// leastBodies has requests whose every field the first release needed, though its document said so only in words.
func leastBodies(shopID int64) map[string]M {
	voucher := M{"shopId": shopID, "title": "Tea", "payValue": 100, "actualValue": 200}
	sale := M{"stock": 1, "beginTime": "2025-01-01", "endTime": "2999-01-01"}
	maps.Copy(sale, voucher)
	return map[string]M{
		"POST /shop": {"name": "Tea house", "typeId": 1, "address": "1 Road"}, "PUT /shop": {"id": shopID},
		"POST /voucher": voucher, "POST /voucher/seckill": sale,
	}
}

// provenRequired shows that the release refuses a request without each of those fields, so that requiring
// them breaks no client. It returns oasdiff's words for them.
func provenRequired(t *testing.T, r release) (breaks []string) {
	t.Helper()
	shop, admin := embeddedSite(t).start(r.Binary).newShop()
	for route, body := range leastBodies(shop.ID) {
		method, path, _ := strings.Cut(route, " ")
		admin.Do(method, body, path).OK()
		for field := range body {
			less := maps.Clone(body)
			delete(less, field)
			admin.Do(method, less, path).Invalid(field)
			breaks = append(breaks, fmt.Sprintf("%s: the request property `%s` became required (request-property-became-required)", route, field))
		}
	}
	return breaks
}

func TestOpenAPIKeepsWhatAReleaseDescribed(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		breaks, harmless := openAPIBreaks(t, openAPIFile(r.dir), openAPIFile(Root())), provenRequired(t, r)
		assertNone(t, slices.DeleteFunc(breaks, func(b string) bool { return slices.Contains(harmless, b) }), "openapi.yaml breaks the release's clients")
	})
}

func TestOpenAPIMayOnlyGrow(t *testing.T) {
	const (
		parameter     = "{name: cashierId, in: query, schema: {type: integer}}"
		requestField  = "collected: {type: boolean}"
		responseField = "redeemedBy: {type: string}" // optional, and inside an allOf inside a oneOf
		standing      = `{$ref: "#/components/schemas/Standing"}`
	)
	released := openAPIFile(firstRelease(t).dir)
	for _, c := range []struct{ name, text, replacement, rule string }{
		{"new route", "paths:\n", "paths:\n  /new: {get: {responses: {'200': {description: New.}}}}\n", ""},
		{"new parameter", parameter, parameter + "\n        - {name: note, in: query, schema: {type: string}}", ""},
		{"new request field", requestField, requestField + "\n        note: {type: string}", ""},
		{"new response field", responseField, responseField + "\n            note: {type: string}", ""},
		{"new code", "enum: [sold_out,", "enum: [sold_out, too_slow,", ""},
		{"new kind of data in a refusal", standing, standing + ", {type: boolean}", ""},

		{"removed route", "/user/sign/count:", "/user/streak:", "api-path-removed-without-deprecation"},
		{"route that now needs a login", "One shop\n      security: []", "One shop", "api-security-anonymous-access-removed"},
		{"removed parameter", "name: cashierId", "name: staffId", "request-parameter-removed"},
		{"retyped parameter", parameter, strings.Replace(parameter, "integer", "string", 1), "request-parameter-type-generalized"},
		{"removed request field", requestField, "", "request-property-removed"},
		{"retyped request field", requestField, "collected: {type: integer}", "request-property-type-changed"},
		{"newly required request field", "required: [shopId, title]", "required: [shopId, title, content]", "request-property-became-required"},
		{"removed response field", "        timezone: {type: string}\n", "", "response-required-property-removed"},
		{"removed optional response field", responseField, "", "response-optional-property-removed"},
		{"retyped response field", responseField, "redeemedBy: {type: integer}", "response-property-type-changed"},
		{"new kind of data in a success", "{data: {oneOf: [", "{data: {oneOf: [{type: boolean}, ", "response-property-one-of-added"},
		{"removed kind of data in a refusal", ", " + standing, "", "response-property-one-of-removed"},
		{"removed code", "enum: [sold_out,", "enum: [", "response-property-enum-value-removed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edited := filepath.Join(t.TempDir(), "openapi.yaml")
			writeEdited(t, released, edited, c.text, c.replacement)
			if breaks := openAPIBreaks(t, released, edited); c.rule == "" {
				assert.Empty(t, breaks)
			} else {
				assert.Contains(t, strings.Join(breaks, "\n"), "("+c.rule+")")
			}
		})
	}
}
