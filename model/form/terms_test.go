package form

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var typedTimesOfDay = map[string]string{
	"11:00": "11:00", "9:05": "09:05", " １１：３０ ": "11:30", "11:00:00": "11:00", "9.30": "09:30", "24:00": "24:00", "0:00": "00:00",
	"11点": "11:00", "11点半": "11:30", "11点5分": "11:05", "22时 30": "22:30",
	"": "", "11": "", "24:01": "", "11:60": "", "11:5": "", "11:00:30": "", "-1:00": "", "noon": "",
}

func TestTimeOfDayIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range typedTimesOfDay {
		got, ok := ParseTimeOfDay(typed)
		if assert.Equal(t, want != "", ok, typed); ok {
			text, _ := got.MarshalText()
			assert.Equal(t, want, string(text), typed)
		}
	}
}

func FuzzParseTimeOfDay(f *testing.F) {
	for typed := range typedTimesOfDay {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if got, ok := ParseTimeOfDay(typed); ok {
			text, _ := got.MarshalText()
			again, ok := ParseTimeOfDay(string(text))
			require.True(t, ok && again == got && got <= wholeDay, "%q gave %s", typed, text)
		}
	})
}
