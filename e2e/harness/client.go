package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var transport = &http.Transport{MaxIdleConnsPerHost: 256}

// M is a JSON object.
type M = map[string]any

// Client calls a server as one user, and checks every reply against openapi.yaml.
// Calls are safe from any goroutine; a Reply's assertions belong on the test's own.
type Client struct {
	Token, Phone string
	server       *Server
	header       http.Header
}

// Anonymous returns a client with no login.
func (s *Server) Anonymous() *Client { return s.WithToken("") }

// WithToken returns a client that sends the token.
func (s *Server) WithToken(token string) *Client {
	return &Client{Token: token, server: s, header: http.Header{}}
}

// With returns the client with one more header.
func (c *Client) With(name, value string) *Client {
	with := *c
	with.header = maps.Clone(c.header)
	with.header.Set(name, value)
	return &with
}

// On returns the same user as a client of another instance.
func (c *Client) On(s *Server) *Client {
	on := *c
	on.server = s
	return &on
}

// Get formats the path as fmt.Sprintf does.
func (c *Client) Get(path string, args ...any) *Reply {
	c.server.t.Helper()
	return c.Do(http.MethodGet, nil, path, args...)
}

// Post sends body as Do does.
func (c *Client) Post(body any, path string, args ...any) *Reply {
	c.server.t.Helper()
	return c.Do(http.MethodPost, body, path, args...)
}

// Upload sends a picture as a browser's form does.
func (c *Client) Upload(picture []byte) *Reply {
	c.server.t.Helper()
	contentType, body := UploadForm("file", picture)
	return c.With("Content-Type", contentType).Post(body, "/upload/blog")
}

// UploadForm builds a form whose file has a misleading name. Writes to a buffer cannot fail.
func UploadForm(field string, content []byte) (contentType string, body []byte) {
	var out bytes.Buffer
	form := multipart.NewWriter(&out)
	part, _ := form.CreateFormFile(field, "../照片.txt")
	_, _ = part.Write(content)
	_ = form.Close()
	return form.FormDataContentType(), out.Bytes()
}

// Do sends a string or bytes as they are, and any other body as JSON.
func (c *Client) Do(method string, body any, path string, args ...any) *Reply {
	t := c.server.t
	t.Helper()
	if len(args) > 0 {
		path = fmt.Sprintf(path, args...)
	}
	reply := &Reply{t: t, call: method + " " + path}
	request, err := http.NewRequestWithContext(t.Context(), method, c.server.URL+path, bytes.NewReader(encode(body)))
	if !assert.NoError(t, err) {
		return reply
	}
	request.Header = c.header.Clone()
	if c.Token != "" {
		request.Header.Set("Authorization", c.Token)
	}
	response, err := transport.RoundTrip(request)
	if !assert.NoError(t, err, reply.call) {
		return reply
	}
	defer func() { _ = response.Body.Close() }()
	reply.Status, reply.Header = response.StatusCode, response.Header
	reply.Body, err = io.ReadAll(response.Body)
	assert.NoError(t, err, reply.call)
	if method == http.MethodHead { // the contract has only its GET
		return reply
	}
	if strings.HasPrefix(reply.Header.Get("Content-Type"), "application/json") {
		assert.NoError(t, json.Unmarshal(reply.Body, &reply.Envelope), reply.call)
	}
	if !c.server.attached() {
		assert.NoError(t, CheckReply(method, request.URL.Path, reply.Status, reply.Header, reply.Body), "%s", reply)
	}
	return reply
}

func encode(body any) []byte {
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	case []byte:
		return body
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Envelope is the outside of every JSON reply. Data is read as JavaScript would read it.
type Envelope struct {
	Success               bool
	Code, ErrorMsg, Field string
	Data                  any
	Total                 int
}

// Reply is a server's answer.
type Reply struct {
	Envelope
	Status int
	Header http.Header
	Body   []byte
	t      testing.TB
	call   string
}

func (r *Reply) String() string { return fmt.Sprintf("%s gave %d %.600s", r.call, r.Status, r.Body) }

// OK requires a success.
func (r *Reply) OK() *Reply {
	r.t.Helper()
	require.True(r.t, r.Success, "%s", r)
	return r
}

// Refused requires a refusal with the code.
func (r *Reply) Refused(code string) *Reply {
	r.t.Helper()
	require.Equal(r.t, code, r.Code, "%s", r)
	return r
}

// Invalid requires an HTTP 200 `invalid` that names the field.
func (r *Reply) Invalid(field string) *Reply {
	r.t.Helper()
	r.Refused("invalid")
	require.Equal(r.t, []any{http.StatusOK, field}, []any{r.Status, r.Field}, "%s", r)
	require.Contains(r.t, r.ErrorMsg, field)
	return r
}

// At returns the value at a path into data, such as "events.0.move", or nil. "" is data itself.
func (r *Reply) At(path string) any {
	value := r.Data
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		switch holder := value.(type) {
		case M:
			value = holder[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(holder) {
				value = holder[i]
			} else {
				return nil
			}
		default:
			return nil
		}
	}
	return value
}

func valueAt[T any](r *Reply, path string) T {
	r.t.Helper()
	value, ok := r.At(path).(T)
	require.True(r.t, ok, "no %T at %q: %s", value, path, r)
	return value
}

// Int requires a JSON number at the path.
func (r *Reply) Int(path string) int64 { r.t.Helper(); return int64(valueAt[float64](r, path)) }

// Text requires a JSON string at the path.
func (r *Reply) Text(path string) string { r.t.Helper(); return valueAt[string](r, path) }

// Bool requires a JSON boolean at the path.
func (r *Reply) Bool(path string) bool { r.t.Helper(); return valueAt[bool](r, path) }

// Len requires a JSON array at the path, and returns its length.
func (r *Reply) Len(path string) int { r.t.Helper(); return len(valueAt[[]any](r, path)) }

// Time requires an RFC 3339 string at the path.
func (r *Reply) Time(path string) time.Time {
	r.t.Helper()
	parsed, err := time.Parse(time.RFC3339, r.Text(path))
	require.NoError(r.t, err)
	return parsed
}

// Each returns one field of every element of the array at the path.
func (r *Reply) Each(path, field string) []any {
	r.t.Helper()
	values := make([]any, r.Len(path))
	for i := range values {
		values[i] = r.At(fmt.Sprintf("%s.%d.%s", path, i, field))
	}
	return values
}
