package form

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Narrow trims s and turns the full-width digits and signs of a Chinese input
// method into ASCII.
func Narrow(s string) string { return strings.TrimSpace(width.Fold.String(s)) }

// Ungroup returns a typed or pasted number without the spaces, dashes, dots,
// brackets and invisible marks that people and address books put in it.
func Ungroup(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) || strings.ContainsRune("().", r) {
			return -1
		}
		return r
	}, Narrow(s))
}
