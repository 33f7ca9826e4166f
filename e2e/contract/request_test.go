package contract_test

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// operation is one of the document's, with the parameters of its path.
type operation struct {
	*openapi3.Operation
	method, path string
	parameters   openapi3.Parameters
}

// operations lists them all, by path and then by method.
func operations() (all []operation) {
	for _, path := range slices.Sorted(maps.Keys(Contract().Paths.Map())) {
		item := Contract().Paths.Value(path)
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			op := item.GetOperation(method)
			all = append(all, operation{op, method, path, slices.Concat(item.Parameters, op.Parameters)})
		}
	}
	return all
}

func operationCalled(t *testing.T, id string) operation {
	t.Helper()
	all := operations()
	i := slices.IndexFunc(all, func(op operation) bool { return op.OperationID == id })
	require.NotEqual(t, -1, i, "no operation is called %s", id)
	return all[i]
}

// jsonBody is nil unless the operation takes JSON that the document describes.
func (op operation) jsonBody() *openapi3.MediaType {
	if op.RequestBody == nil {
		return nil
	}
	if media := op.RequestBody.Value.Content.Get("application/json"); media != nil && media.Schema != nil {
		return media
	}
	return nil
}

// request is a call of an operation.
type request struct {
	operation
	values M // the parameters, by name
	body   M // nil for none
}

// example builds a request from the document alone.
func (op operation) example(t *testing.T) request {
	t.Helper()
	r := request{operation: op, values: M{}}
	for _, p := range op.parameters {
		if p.Value.Required || p.Value.Example != nil {
			require.NotNil(t, p.Value.Example, "%s has no example of %s", op.OperationID, p.Value.Name)
			r.values[p.Value.Name] = p.Value.Example
		}
	}
	if media := op.jsonBody(); media != nil {
		require.IsType(t, M{}, media.Example, "%s has no example of its body", op.OperationID)
		r.body = media.Example.(M)
	}
	return r
}

// with replaces the parameters and fields of those names. Any other name is a new field.
func (r request) with(changes M) request {
	r.values, r.body = maps.Clone(r.values), maps.Clone(r.body)
	for name, value := range changes {
		if _, isParameter := r.values[name]; isParameter {
			r.values[name] = value
		} else {
			r.body[name] = value
		}
	}
	return r
}

// without leaves a parameter or a field out.
func (r request) without(name string) request {
	r = r.with(nil)
	delete(r.values, name)
	delete(r.body, name)
	return r
}

// required names the inputs that the document requires, but for those in the path.
func (r request) required() (names []string) {
	for _, p := range r.parameters {
		if p.Value.Required && p.Value.In != openapi3.ParameterInPath {
			names = append(names, p.Value.Name)
		}
	}
	if media := r.jsonBody(); media != nil {
		names = append(names, media.Schema.Value.Required...)
	}
	return names
}

// least keeps only what the document requires.
func (r request) least() request {
	for name := range r.body {
		if !slices.Contains(r.required(), name) {
			r = r.without(name)
		}
	}
	if r.body != nil && !r.RequestBody.Value.Required {
		r.body = nil
	}
	return r
}

func (r request) send(c *Client) *Reply {
	path, query := r.path, url.Values{}
	for _, p := range r.parameters {
		value, given := r.values[p.Value.Name]
		switch name, text := p.Value.Name, fmt.Sprint(value); {
		case !given:
		case p.Value.In == openapi3.ParameterInPath:
			path = strings.Replace(path, "{"+name+"}", text, 1)
		case p.Value.In == openapi3.ParameterInQuery:
			query.Set(name, text)
		default:
			c = c.With(name, text)
		}
	}
	address := url.URL{Path: path, RawQuery: query.Encode()}
	if r.body == nil {
		return c.Do(r.method, nil, "%s", &address)
	}
	return c.Do(r.method, r.body, "%s", &address)
}

// succeeded also holds for a file or a redirect, which have no envelope.
func succeeded(reply *Reply) bool {
	return reply.Status/100 <= 3 && reply.Status != 0 && reply.Code == ""
}
