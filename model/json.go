package model

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSONIn encodes values as the API shows them, with every time in the business zone.
func JSONIn(zone *time.Location) json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.WithMarshalers(json.MarshalToFunc(
		func(encoder *jsontext.Encoder, t time.Time) error {
			quoted := Shown(t, zone).AppendFormat(append(encoder.AvailableBuffer(), '"'), time.RFC3339Nano)
			return encoder.WriteValue(append(quoted, '"'))
		})))
}
