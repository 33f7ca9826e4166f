package form

import (
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"
)

func FuzzNarrow(f *testing.F) {
	for typed, want := range map[string]string{
		"\u200b １００ \ufe0f": "100", "\u22125": "-5", "۴۲": "42", "1\u202f000": "1 000", "10²": "10²", "①": "①", "一": "一",
	} {
		assert.Equal(f, want, Narrow(typed), typed)
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		narrow := Narrow(typed)
		assert.Equal(t, narrow, Narrow(narrow))
	})
}

func TestDigitsHaveTheValueThatUnicodeGivesThem(t *testing.T) {
	for r := range unicode.MaxRune {
		if !unicode.IsDigit(r) {
			continue
		}
		if plain := norm.NFKC.String(string(r)); len(plain) == 1 {
			assert.Equal(t, plain, Narrow(string(r)), "%U", r)
		}
	}
}

func FuzzFold(f *testing.F) {
	for name, want := range map[string]string{
		"茶馆（湖滨店）": "茶馆(湖滨店)", "CÔTES  Co\u0302tes": "cotes cotes", "ＫＴＶ　№１": "ktv no1", "Straße İ Øl": "strasse i ol", "⼭": "山",
		"L’Été—❤\ufe0f": "l'ete-❤", "ﾊﾟﾝ": "パン", "한국": "한국", "กิน": "กิน", "Phở Đà": "pho da",
	} {
		assert.Equal(f, want, Fold(name), name)
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		assert.Equal(t, Fold(name), Fold(" \u200b"+name+" "))
	})
}
