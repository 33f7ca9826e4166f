package release_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// settings are keys with their values.
type settings map[string]string

var (
	settingRow = regexp.MustCompile("(?m)^\\| `([a-z_.]+)` \\|(.*)")
	literal    = regexp.MustCompile("`([^`]+)`")
	plainYAML  = regexp.MustCompile(`^[\w./][\w./:=@()-]*$`)

	// samples has a value of each kind, for the keys whose rows show none.
	samples = []string{"on", "127.0.0.1:6379", "user:password@tcp(127.0.0.1:3306)/voucherd", "http://127.0.0.1/sms", PaymentSecret}
	// companions are what some keys need beside them.
	companions = []settings{
		{},
		{"redis.addrs": "127.0.0.1:6379"},
		{"redis.addrs": "127.0.0.1:6379", "redis.master_name": "main"},
	}
)

// spellings are the ways to give settings. Each returns variables, or a file's text.
var spellings = map[string]func(key, value string) (variable, yaml string){
	"a variable": func(key, value string) (string, string) {
		return "VOUCHERD_" + strings.ToUpper(strings.ReplaceAll(key, ".", "_")) + "=" + value, ""
	},
	"a dotted key": func(key, value string) (string, string) { return "", key + ": " + yamlValue(value) + "\n" },
	"a nested key": func(key, value string) (string, string) {
		return "", strings.Replace(key, ".", ":\n  ", 1) + ": " + yamlValue(value) + "\n"
	},
}

func yamlValue(value string) string {
	if plainYAML.MatchString(value) {
		return value
	}
	return strconv.Quote(value)
}

// trial is a setting with a value, and the other settings that it needs.
type trial struct {
	key, value string
	beside     settings
}

// run gives the setting to `voucherd id`, which reads all settings and connects to nothing.
func (tr trial) run(t *testing.T, binary Binary, spelling string) Result {
	t.Helper()
	var env []string
	for key, value := range tr.beside {
		variable, _ := spellings["a variable"](key, value)
		env = append(env, variable)
	}
	variable, yaml := spellings[spelling](tr.key, tr.value)
	if variable != "" {
		return binary.Run(t, append(env, variable), "id", "1")
	}
	file := filepath.Join(t.TempDir(), "settings.yaml")
	require.NoError(t, os.WriteFile(file, []byte(yaml), 0o600))
	return binary.Run(t, env, "id", "1", "--config", file)
}

// settingTrials reads a release's table of settings. Each key is tried with the values that its row
// shows and with a sample, as far as the release itself accepts them.
func settingTrials(t *testing.T, r release) (trials []trial) {
	t.Helper()
	_, table, _ := strings.Cut(readText(t, r.dir, "docs", "configuration.md"), "\n## Settings\n")
	table, _, _ = strings.Cut(table, "\n## ")
	rows := settingRow.FindAllStringSubmatch(table, -1)
	require.NotEmpty(t, rows, "docs/configuration.md has no table of settings")
	require.Len(t, rows, strings.Count(table, "\n|")-2, "a row of the table of settings was not understood")

	for _, row := range rows {
		key, before := row[1], len(trials)
		try := func(value string) bool {
			return slices.ContainsFunc(companions, func(beside settings) bool {
				tr := trial{key, value, beside}
				accepted := beside[key] == "" && tr.run(t, r.Binary, "a variable").Exit == 0
				if accepted {
					trials = append(trials, tr)
				}
				return accepted
			})
		}
		for _, shown := range literal.FindAllStringSubmatch(row[2], -1) {
			try(shown[1])
		}
		if len(trials) == before {
			require.True(t, slices.ContainsFunc(samples, try), "the release accepts no sample for %s; add one", key)
		}
	}
	return trials
}

// refusedSettings lists the trials that today's binary refuses, in any spelling.
func refusedSettings(t *testing.T, trials []trial) (refused []string) {
	t.Helper()
	for _, tr := range trials {
		for _, spelling := range slices.Sorted(maps.Keys(spellings)) {
			if result := tr.run(t, Today, spelling); result.Exit != 0 {
				refused = append(refused, fmt.Sprintf("%s = %s as %s: %s", tr.key, tr.value, spelling, strings.TrimSpace(result.Stderr)))
			}
		}
	}
	return refused
}

func TestSettingsOfAReleaseAreAccepted(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		assertNone(t, refusedSettings(t, settingTrials(t, r)), "the release's settings no longer work")
	})
}

func TestLostSettingOrValueIsNoticed(t *testing.T) {
	assert.Len(t, refusedSettings(t, []trial{{key: "log.juggle", value: "on"}}), len(spellings))
	assert.Len(t, refusedSettings(t, []trial{{key: "log.level", value: "juggle"}}), len(spellings))
}
