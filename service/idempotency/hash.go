package idempotency

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// positionalFields are the fields that stored hashes cover by position, in that order.
// This is a stored format: never edit an entry. A new field, or a new route, needs none.
var positionalFields = map[string][]string{
	"buy":     {"voucherId"},
	"redeem":  {"orderId", "collected"},
	"restock": {"voucherId", "delta"},
	"top-up":  {"buyerId", "amount"},
	"publish": {"type", "title", "subTitle", "rules", "payValue", "actualValue", "status", "payWithin", "stock", "useBy", "beginTime", "endTime"},
}

// hash is the SHA-256, in hex, of a body's canonical form.
func hash(route string, body any) (string, error) {
	text, err := canonical(route, body)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text))), err
}

// canonical spells a body as its positional values, followed by any other fields that are set, as sorted JSON:
//
//	[]interface {}{42, 10000}
//	[]interface {}{42, 10000}{"note":"cash"}
//
// So a request that uses no newer field has the same hash in every release. Keys outlive an
// upgrade, and a retry may go to an older or a newer instance than the first try did.
func canonical(route string, body any) (string, error) {
	all, err := fieldsOf(body)
	if err != nil {
		return "", err
	}
	named, err := fieldsOf(body, json.OmitZeroStructFields(true))
	if err != nil {
		return "", err
	}
	var positional []string
	for _, name := range positionalFields[route] {
		value, err := goLiteral(all[name])
		if err != nil {
			return "", fmt.Errorf("field %q of a %s request: %w", name, route, err)
		}
		positional = append(positional, value)
		delete(named, name)
	}
	text := "[]interface {}{" + strings.Join(positional, ", ") + "}"
	if len(named) == 0 {
		return text, nil
	}
	rest, err := json.Marshal(named, json.Deterministic(true))
	return text + string(rest), err
}

// fieldsOf goes through JSON, so that neither the names of Go types nor the order of fields matter.
func fieldsOf(body any, options ...json.Options) (fields map[string]jsontext.Value, err error) {
	encoded, err := json.Marshal(body, options...)
	if err != nil {
		return nil, err
	}
	value := jsontext.Value(encoded)
	// Not Canonicalize, which reads numbers as floats: two order IDs could become one.
	if err := value.Format(jsontext.ReorderRawObjects(true)); err != nil {
		return nil, err
	}
	err = json.Unmarshal(value, &fields)
	return fields, err
}

// goLiteral spells a JSON string, number or boolean as Go does.
func goLiteral(value jsontext.Value) (string, error) {
	switch value.Kind() {
	case '"':
		var text string
		err := json.Unmarshal(value, &text)
		return strconv.Quote(text), err
	case '0', 't', 'f':
		return string(value), nil
	}
	return "", errors.New("it must be there, as a string, a number or a boolean")
}
