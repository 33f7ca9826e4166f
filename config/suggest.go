package config

import (
	"maps"
	"slices"
	"strings"
)

var separators = strings.NewReplacer(".", "", "_", "", "-", "")

// nearestKey returns the setting that name was probably meant to be, or "".
func nearestKey(name string) string {
	typed := separators.Replace(strings.ToLower(name))
	best, bestDistance := "", min(len(typed)/3, 4)+1
	for _, key := range slices.Sorted(maps.Keys(defaults)) {
		d := editDistance(typed, separators.Replace(key))
		// The right name under no section, or under the wrong one.
		if _, leaf, ok := strings.Cut(key, "."); ok && len(leaf) > 2 && strings.HasSuffix(typed, separators.Replace(leaf)) {
			d = min(d, max(len(typed)/3, 1), 4)
		}
		if d < bestDistance {
			best, bestDistance = key, d
		}
	}
	return best
}

// editDistance is the Levenshtein distance, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
