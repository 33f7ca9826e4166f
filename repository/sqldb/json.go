package sqldb

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
)

// JSONList is a column that holds a list as JSON, or NULL for none, as GORM's JSON serializer has it. It is for raw statements.
type JSONList[T any] []T

// Scan implements sql.Scanner.
func (l *JSONList[T]) Scan(value any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(value); err != nil || !text.Valid {
		*l = nil
		return err
	}
	return json.Unmarshal(text.V, l)
}

// Value implements driver.Valuer.
func (l JSONList[T]) Value() (driver.Value, error) {
	if len(l) == 0 {
		return nil, nil
	}
	text, err := json.Marshal([]T(l))
	return string(text), err
}
