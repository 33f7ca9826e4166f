package form_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/model/form"
)

func FuzzParseOrderID(f *testing.F) {
	for _, pasted := range []string{
		"9007199254740993", " 9007 1992 5474 0993\n", "９００７１９９２５４７４０９９３", "\u202d9007199254740993\u202c",
		`="9007199254740993"`, `"=""9007199254740993"""`, "'9007199254740993", "＝“9007199254740993”",
	} {
		id, ok := form.ParseOrderID(pasted)
		assert.Equal(f, []any{"9007199254740993", true}, []any{id.String(), ok}, pasted)
		f.Add(pasted)
	}
	for _, wrong := range []string{"", `=""`, "0", "-1", "+1", "1.5", "9.0072E+15", `1"2`, "9223372036854775808"} {
		_, ok := form.ParseOrderID(wrong)
		assert.False(f, ok, wrong)
		f.Add(wrong)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if id, ok := form.ParseOrderID(s); ok {
			again, _ := form.ParseOrderID(`="` + id.String() + `"`)
			assert.Positive(t, id)
			assert.Equal(t, id, again)
		}
	})
}
