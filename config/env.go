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

// bindEnv lets the environment override v, and refuses a VOUCHERD_* variable
// that is no setting.
func bindEnv(v *viper.Viper) error {
	var known []string
	for key := range defaults {
		known = append(known, envName(key))
		if err := v.BindEnv(key, envName(key)); err != nil {
			return err
		}
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		rest, ours := strings.CutPrefix(name, envPrefix)
		if !ours || slices.Contains(known, name) || strings.HasPrefix(rest, "TEST_") || serviceLink.MatchString(entry) {
			continue
		}
		if key := nearestKey(rest); key != "" {
			return fmt.Errorf("unknown environment variable %q; did you mean %s?", name, envName(key))
		}
		return fmt.Errorf("unknown environment variable %q; docs/configuration.md lists the settings", name)
	}
	return nil
}
