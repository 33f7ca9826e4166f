package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

// Root is the project's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Contract is handler/openapi.yaml, made strict: a reply may have no field that it does not list.
var Contract = sync.OnceValue(func() *openapi3.T {
	doc, err := openapi3.NewLoader().LoadFromFile(filepath.Join(Root(), "handler", "openapi.yaml"))
	if err == nil {
		err = doc.Validate(context.Background())
	}
	if err != nil {
		panic(fmt.Sprintf("openapi.yaml: %v", err))
	}
	for _, schema := range doc.Components.Schemas {
		tighten(schema.Value)
	}
	for _, response := range doc.Components.Responses {
		if media := response.Value.Content.Get("application/json"); media != nil {
			tighten(media.Schema.Value)
		}
	}
	return doc
})

// tighten merges allOf into one object and closes it, which the published document must not do.
func tighten(schema *openapi3.Schema) {
	for _, part := range schema.AllOf {
		tighten(part.Value)
		if schema.Properties == nil {
			schema.Type, schema.Properties = &openapi3.Types{"object"}, openapi3.Schemas{}
		}
		maps.Copy(schema.Properties, part.Value.Properties)
		schema.Required = append(schema.Required, part.Value.Required...)
	}
	schema.AllOf = nil
	if len(schema.Properties) > 0 {
		schema.AdditionalProperties.Has = new(false)
	}
	for _, inner := range slices.Concat(schema.OneOf, slices.Collect(maps.Values(schema.Properties))) {
		tighten(inner.Value)
	}
	if schema.Items != nil {
		tighten(schema.Items.Value)
	}
}

type documented struct {
	pattern *regexp.Regexp
	item    *openapi3.PathItem
}

// paths has literal paths before templates, as the router tries them.
var paths = sync.OnceValue(func() (list []documented) {
	parameter := regexp.MustCompile(`\{\w+\}`)
	for _, path := range Contract().Paths.InMatchingOrder() {
		pattern := parameter.ReplaceAllString(strings.ReplaceAll(path, "{file}", ".*"), "[^/]+")
		list = append(list, documented{regexp.MustCompile("^" + pattern + "$"), Contract().Paths.Value(path)})
	}
	return list
})

// CheckReply validates a reply against the contract.
func CheckReply(method, path string, status int, header http.Header, body []byte) error {
	response := Contract().Components.Responses["Error"]
	i := slices.IndexFunc(paths(), func(d documented) bool { return d.item.GetOperation(method) != nil && d.pattern.MatchString(path) })
	if i >= 0 {
		responses := paths()[i].item.GetOperation(method).Responses
		if response = responses.Status(status); response == nil {
			response = responses.Default()
		}
	} else if status != http.StatusNotFound && status != http.StatusMethodNotAllowed {
		return errors.New("the route is not documented")
	}
	if response == nil {
		return errors.New("the status is not documented")
	}
	if len(response.Value.Content) == 0 {
		return nil
	}
	contentType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	media := response.Value.Content.Get(contentType)
	if media == nil {
		return fmt.Errorf("the content type %q is not documented", contentType)
	}
	if media.Schema == nil {
		return nil
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return media.Schema.Value.VisitJSON(value, openapi3.VisitAsResponse(), openapi3.EnableFormatValidation())
}
