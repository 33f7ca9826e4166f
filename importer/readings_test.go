package importer

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzTimeSpellings(f *testing.F) {
	for value, want := range map[string][2]bool{
		"0": {true, false}, "1714536000": {true, false}, "1714536000000": {true, false}, "253402300799": {true, false},
		"20240501": {}, "20240501120000": {}, "1714536000000000": {}, "86400": {}, "-1": {}, "01/05/2024": {}, "12:00:00": {},
		"2024/5/1 12:00": {false, true}, "0000-00-00 00:00:00": {false, true}, "2024-05-01T04:00:00Z": {false, true},
	} {
		assert.Equal(f, want, [2]bool{isEpoch(value), isClockTime(value)}, value)
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if _, err := strconv.ParseInt(value, 10, 64); isClockTime(value) {
			require.Error(t, err, "it would be read as milliseconds")
		} else if isEpoch(value) {
			require.NoError(t, err)
		}
		assert.LessOrEqual(t, rowReader{sourceRow: sourceRow{"t": value}, zone: time.UTC}.instant("t").Year(), 9999)
	})
}
