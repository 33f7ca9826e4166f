package httpx

import (
	"bytes"
	"strings"
)

// OptionalBody is Body for a route that also takes none.
func (r *Request) OptionalBody(target any) error {
	if body, err := r.RawBody(); err == nil && len(bytes.TrimSpace(body)) == 0 {
		return r.Err()
	}
	return r.Body(target)
}

// QueryFlag reads true or false; a missing one is false.
func (r *Request) QueryFlag(name string) bool {
	text := strings.ToLower(r.Query(name))
	r.Check(text == "" || text == "true" || text == "false", name, "必须是 true 或 false", "must be true or false")
	return text == "true"
}
