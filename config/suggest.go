package config

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer(".", "", "_", "", "-", "")

// suggest names the setting that name was probably meant to be, as spell writes it.
func suggest(name string, spell func(key string) string) string {
	typed := separators.Replace(strings.ToLower(name))
	advice, bestDistance := "docs/configuration.md lists the settings", min(len(typed)/3, 4)+1
	for _, key := range keys {
		d := levenshtein.ComputeDistance(typed, separators.Replace(key))
		// The right name under no section, or under the wrong one.
		if _, leaf, ok := strings.Cut(key, "."); ok && len(leaf) > 2 && strings.HasSuffix(typed, separators.Replace(leaf)) {
			d = min(d, max(len(typed)/3, 1), 4)
		}
		if d < bestDistance {
			advice, bestDistance = "did you mean "+spell(key)+"?", d
		}
	}
	return advice
}
