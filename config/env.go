package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/viper"
)

const envPrefix = "VOUCHERD_"

// serviceLink matches what Kubernetes puts in every pod's environment for a
// Service whose name starts with "voucherd".
var serviceLink = regexp.MustCompile(`^\w+_(SERVICE_(HOST|PORT\w*)=|PORT_\d+_(TCP|UDP|SCTP)\w*=|PORT=(tcp|udp|sctp)://)`)

func envName(key string) string {
	return envPrefix + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
}

// label names a setting in both of its spellings.
func label(key string) string { return key + " (" + envName(key) + ")" }

// bindEnv lets the environment override v, and refuses a VOUCHERD_* variable that is no setting.
func bindEnv(v *viper.Viper) error {
	var known []string
	for _, key := range keys {
		v.MustBindEnv(key, envName(key))
		known = append(known, envName(key))
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		rest, ours := strings.CutPrefix(name, envPrefix)
		if ours && !slices.Contains(known, name) && !strings.HasPrefix(rest, "TEST_") && !serviceLink.MatchString(entry) {
			return fmt.Errorf("unknown environment variable %q; %s", name, suggest(rest, envName))
		}
	}
	return nil
}
