// Package changelog records who changed what, in the transaction that makes the change.
package changelog

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	changelogrepo "github.com/voucherd/voucherd/repository/changelog"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Log writes the change log.
type Log struct {
	changes *changelogrepo.Changes
	inZone  json.Options
	clock   model.Clock
}

func NewLog(changes *changelogrepo.Changes, zone *time.Location, clock model.Clock) *Log {
	return &Log{changes, model.JSONIn(zone), clock}
}

// Global records a change of the global tables, with the JSON fields in which before and after differ.
// Either may be nil, and neither may show a secret, a phone or a nickname. An edit that changed nothing is left out.
func (l *Log) Global(tx sqldb.GlobalTx, c model.Change, before, after any) error {
	return l.record(c, before, after, func(c model.Change) error { return l.changes.AddGlobal(tx, c) })
}

// InShop is Global for a change of a voucher.
func (l *Log) InShop(tx *sqldb.ShopTx, c model.Change, before, after any) error {
	c.ShopID = tx.ShopID()
	return l.record(c, before, after, func(c model.Change) error { return l.changes.AddInShop(tx, c) })
}

func (l *Log) record(c model.Change, before, after any, add func(model.Change) error) error {
	from, err := l.Snapshot(before)
	if err != nil {
		return err
	}
	to, err := l.Snapshot(after)
	if err != nil {
		return err
	}
	c.Fields, c.CreateTime = differences(from, to), l.clock.Now()
	if len(c.Fields) == 0 && before != nil && after != nil {
		return nil
	}
	// The log outlasts an account, so it says only that a user's name changed.
	if i := slices.IndexFunc(c.Fields, func(f model.FieldChange) bool { return f.Field == "name" }); i >= 0 && c.Subject.IsUser() {
		c.Fields[i].From, c.Fields[i].To = nil, nil
	}
	return add(c)
}

// Snapshot is a value's JSON fields.
type Snapshot map[string]jsontext.Value

// Snapshot keeps a value as it is now, for one that is about to be changed in place.
func (l *Log) Snapshot(value any) (fields Snapshot, err error) {
	encoded, err := json.Marshal(value, l.inZone)
	if err == nil {
		err = json.Unmarshal(encoded, &fields)
	}
	return fields, err
}

// stated are the fields that a change has by itself.
var stated = []string{"id", "shopId", "createTime", "updateTime"}

func differences(from, to Snapshot) []model.FieldChange {
	names := seq.Distinct(slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to)))
	fields := []model.FieldChange{}
	for _, name := range names {
		if field := (model.FieldChange{Field: name, From: from.set(name), To: to.set(name)}); !bytes.Equal(field.From, field.To) && !slices.Contains(stated, name) {
			fields = append(fields, field)
		}
	}
	return fields
}

// set returns a field's value. An empty text counts as unset.
func (s Snapshot) set(name string) jsontext.Value {
	if string(s[name]) == `""` {
		return nil
	}
	return s[name]
}
