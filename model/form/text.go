package form

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Narrow returns a typed or pasted number, code or time in ASCII, as far as it can: the digits of any
// script, and every kind of space, dash and full-width sign. It drops what is invisible, and trims the result.
func Narrow(s string) string { return strings.TrimSpace(strings.Map(narrowRune, width.Fold.String(s))) }

func narrowRune(r rune) rune {
	switch {
	case r <= unicode.MaxASCII:
		return r
	case isInvisible(r) || unicode.Is(unicode.Me, r): // Me is the frame of a keycap
		return -1
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsDigit(r):
		return asciiDigit(r)
	case unicode.Is(unicode.Dash, r):
		return '-'
	case unicode.In(r, unicode.P, unicode.Sm):
		// Only signs get their compatibility form: 10² is not 102.
		if plain := norm.NFKC.String(string(r)); len(plain) == 1 {
			return rune(plain[0])
		}
	}
	return r
}

// isInvisible covers Unicode's default-ignorable characters, which contact cards and chat apps put in text.
func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// asciiDigit relies on Unicode keeping each set of digits together, from 0 to 9. Sets may adjoin.
func asciiDigit(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (digit-first)%10
}

// Ungroup returns a typed or pasted number without the spaces, dashes, dots
// and brackets that people and address books put in it.
func Ungroup(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Ps, unicode.Pe) || strings.ContainsRune("-.。·・", r) {
			return -1
		}
		return r
	}, Narrow(s))
}
