package release_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// lostFrom lists what an earlier reply gave and a later one does not. The later one may have more fields.
// A field that is named in varying must keep its type, but not its value.
func lostFrom(t *testing.T, earlier, later *Reply, varying ...string) []string {
	t.Helper()
	return lostValues("", content(t, earlier), content(t, later), varying)
}

// content is what a program can rely on in a reply.
func content(t *testing.T, reply *Reply) M {
	t.Helper()
	var body any
	contentType := reply.Header.Get("Content-Type")
	switch {
	case strings.HasPrefix(contentType, "application/json"):
		decoder := json.NewDecoder(bytes.NewReader(reply.Body))
		decoder.UseNumber() // a float would round a large number
		require.NoError(t, decoder.Decode(&body), "%s", reply)
	case strings.HasPrefix(contentType, "text/csv"):
		body = sheet(t, reply.Body)
	default:
		body = fmt.Sprintf("%d bytes with SHA-256 %x", len(reply.Body), sha256.Sum256(reply.Body))
	}
	return M{"status": reply.Status, "contentType": contentType, "body": body}
}

// corrected names, by its heading, each CSV column that has the values which a release put in an earlier one.
// The orders' column 13 has a refund's day as the statement counts it.
var corrected = map[string]string{"款项退回时间": "column13", "Money returned": "column13"}

// sheet makes each row an object keyed by position, so that a column can be added only at the end.
func sheet(t *testing.T, body []byte) []any {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(body)).ReadAll()
	require.NoError(t, err)
	rows := make([]any, len(records))
	for i, record := range records {
		row := M{}
		for column, cell := range record {
			row[fmt.Sprint("column", column+1)] = cell
			if earlier, ok := corrected[records[0][column]]; ok && i > 0 {
				row[earlier] = cell
			}
		}
		rows[i] = row
	}
	return rows
}

func lostValues(path string, earlier, later any, varying []string) (lost []string) {
	if reflect.TypeOf(earlier) != reflect.TypeOf(later) {
		return []string{fmt.Sprintf("%s was the %T %[2]v, and is the %T %[3]v", path, earlier, later)}
	}
	switch earlier := earlier.(type) {
	case M:
		for _, field := range slices.Sorted(maps.Keys(earlier)) {
			fieldPath := strings.TrimPrefix(path+"."+field, ".")
			if value, ok := later.(M)[field]; ok {
				lost = append(lost, lostValues(fieldPath, earlier[field], value, varying)...)
			} else {
				lost = append(lost, fieldPath+" is gone")
			}
		}
	case []any:
		later := later.([]any)
		if len(earlier) != len(later) {
			return []string{fmt.Sprintf("%s had %d entries, and has %d", path, len(earlier), len(later))}
		}
		for i := range earlier {
			lost = append(lost, lostValues(fmt.Sprintf("%s.%d", path, i), earlier[i], later[i], varying)...)
		}
	default:
		if field := path[strings.LastIndex(path, ".")+1:]; earlier != later && !slices.Contains(varying, field) {
			lost = append(lost, fmt.Sprintf("%s was %v, and is %v", path, earlier, later))
		}
	}
	return lost
}

func TestLaterReplyMayOnlyGainFields(t *testing.T) {
	const (
		jsonType, csvType, pngType = "application/json", "text/csv", "image/png"
		order                      = `{"id":9007199254740993,"time":"noon","events":[{"to":1},{"to":2}]}`
	)
	reply := func(contentType, body string) *Reply {
		return &Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
	}
	for _, c := range []struct{ contentType, earlier, text, replacement, lost string }{
		{jsonType, order, `"to":2`, `"to":2,"by":"me"`, ""},
		{jsonType, order, `noon`, `dusk`, ""},
		{jsonType, order, `"noon"`, `12`, "body.time was the string noon, and is the json.Number 12"},
		{jsonType, order, `"to":2`, `"into":2`, "body.events.1.to is gone"},
		{jsonType, order, `"to":2`, `"to":"2"`, "body.events.1.to was the json.Number 2, and is the string 2"},
		{jsonType, order, `993`, `992`, "body.id was 9007199254740993, and is 9007199254740992"},
		{jsonType, order, `,{"to":2}`, ``, "body.events had 2 entries, and has 1"},
		{jsonType, order, `{"to":2}`, `{"to":2},{"to":3}`, "body.events had 2 entries, and has 3"},
		{csvType, "id,paid\n", "paid", "paid,note", ""},
		{csvType, "id,paid\n", "paid", "note,paid", "body.0.column2 was paid, and is note"},
	} {
		later := strings.Replace(c.earlier, c.text, c.replacement, 1)
		lost := lostFrom(t, reply(c.contentType, c.earlier), reply(c.contentType, later), "time")
		assert.Equal(t, c.lost, strings.Join(lost, "; "), later)
	}

	picture, missing := reply(pngType, "one"), reply(pngType, "one")
	missing.Status = http.StatusNotFound
	assert.Len(t, lostFrom(t, picture, reply(pngType, "two")), 1)
	assert.Len(t, lostFrom(t, picture, reply("image/gif", "one")), 1)
	assert.Equal(t, []string{"status was 200, and is 404"}, lostFrom(t, picture, missing))
}
