// Package form reads input as people type it, and checks it before it reaches an entity.
package form

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/voucherd/voucherd/model"
)

// Field is one value of a request, which may be given, cleared or left out.
type Field[T any] struct {
	Value T
	Given bool
	Null  bool // sent as null, or as the empty string of a form
}

func (f Field[T]) sent() bool { return f.Given || f.Null }

// Give returns a Field that holds value.
func Give[T any](value T) Field[T] { return Field[T]{Value: value, Given: true} }

// Form checks a request's fields and copies them into an entity. A field that
// was left out leaves its target alone. The first fault is kept.
type Form struct{ fault *model.Error }

// Err returns the first fault, or nil.
func (f *Form) Err() error {
	if f.fault == nil {
		return nil
	}
	return f.fault
}

// Check records a fault of the named field unless ok.
func (f *Form) Check(ok bool, name, zh, en string, args ...any) {
	if !ok && f.fault == nil {
		f.fault = model.Invalid(name, zh, en, args...)
	}
}

// Require records a fault unless the named field was given.
func (f *Form) Require(name string, given bool) {
	f.Check(given, name, "不能为空", "is required")
}

// Text takes trimmed text of at most limit characters.
func (f *Form) Text(name string, in Field[string], target *string, limit int) {
	if !in.sent() {
		return
	}
	*target = strings.TrimSpace(in.Value)
	f.Check(utf8.RuneCountInString(*target) <= limit, name, "最多 %d 个字符", "may have at most %d characters", limit)
	f.Check(utf8.ValidString(*target) && !strings.ContainsFunc(*target, isStrayControl),
		name, "含有不可见的控制字符", "contains control characters")
}

func isStrayControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' }

// Int takes a whole number from low to high.
func (f *Form) Int(name string, in Field[int64], target *int64, low, high int64) {
	if in.Given {
		f.Check(low <= in.Value && in.Value <= high, name, "必须在 %d 到 %d 之间", "must be from %d to %d", low, high)
		*target = in.Value
	}
}

// Float takes a number from low to high.
func (f *Form) Float(name string, in Field[float64], target *float64, low, high float64) {
	if in.Given {
		f.Check(low <= in.Value && in.Value <= high, name, "必须在 %g 到 %g 之间", "must be from %g to %g", low, high)
		*target = in.Value
	}
}

// optional copies a field that may be cleared: a null sets the target to nil.
func optional[T int64 | time.Time](in Field[T], target **T) {
	switch {
	case in.Given:
		*target = &in.Value
	case in.Null:
		*target = nil
	}
}
