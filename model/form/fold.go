package form

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// lookAlikes are the letters and signs that people type in a plainer form, and that Unicode does not decompose.
var lookAlikes = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe",
	"‘", "'", "’", "'", "“", `"`, "”", `"`, "【", "[", "】", "]", "〔", "[", "〕", "]", "。", ".", "•", "·", "・", "·",
)

// Fold returns a name as a search compares it: whatever its case, width, accents and invisible characters.
func Fold(name string) string {
	caseless := cases.Fold().String(norm.NFKD.String(name))
	plain := norm.NFC.String(strings.Map(foldRune, caseless))
	return lookAlikes.Replace(strings.Join(strings.Fields(plain), " "))
}

func foldRune(r rune) rune {
	const voiced, semiVoiced = '\u3099', '\u309a' // these make other kana: パン is not ハン
	switch {
	case r == voiced || r == semiVoiced:
		return r
	// A mark that belongs to one script, such as a Thai vowel, is part of the spelling.
	case isInvisible(r) || unicode.Is(unicode.Inherited, r):
		return -1
	case unicode.Is(unicode.Dash, r):
		return '-'
	}
	return r
}
