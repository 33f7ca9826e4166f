package release_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// command is what a binary's help says of one command.
type command struct {
	words     []string // none for the binary itself
	arguments int      // how many it requires
	flags     []string // each as it would be typed, with a value if it takes one
}

var (
	usageLine   = regexp.MustCompile(`Usage:\n.*`)
	optionalArg = regexp.MustCompile(`\[.*?\]`)
	argument    = regexp.MustCompile(`\b[A-Z_]{2,}\b`)
	commandList = regexp.MustCompile(`Available Commands:\n((?:  .*\n)+)`)
	flagLine    = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)( \w+)?  `)
)

// help asks for a command's help, which parses the flags and runs nothing.
// --help comes first, so that no flag can take it for its value.
func help(t *testing.T, binary Binary, words []string, flags ...string) Result {
	t.Helper()
	return binary.Run(t, nil, slices.Concat(words, []string{"--help=true"}, flags)...)
}

func requiredArguments(help string) int {
	return len(argument.FindAllString(optionalArg.ReplaceAllString(usageLine.FindString(help), ""), -1))
}

// commandsOf lists a command and all those below it.
func commandsOf(t *testing.T, binary Binary, words ...string) []command {
	t.Helper()
	text := help(t, binary, words).Stdout
	self := command{words: words, arguments: requiredArguments(text)}
	for _, match := range flagLine.FindAllStringSubmatch(text, -1) {
		value := ""
		if match[3] != "" {
			value = "=2" // a number or a text, but no switch
		}
		if match[1] != "" {
			self.flags = append(self.flags, match[1]+value)
		}
		self.flags = append(self.flags, match[2]+value)
	}
	require.Contains(t, self.flags, "--help", "cannot read the help of %v:\n%s", words, text)

	commands := []command{self}
	if list := commandList.FindStringSubmatch(text); list != nil {
		for line := range strings.Lines(list[1]) {
			commands = append(commands, commandsOf(t, binary, append(slices.Clone(words), strings.Fields(line)[0])...)...)
		}
	}
	return commands
}

// refusedCommands lists the commands and flags that today's binary does not take.
func refusedCommands(t *testing.T, commands []command) (refused []string) {
	t.Helper()
	for _, c := range commands {
		name := strings.Join(append([]string{"voucherd"}, c.words...), " ")
		result := help(t, Today, c.words)
		// An unknown subcommand gets its parent's help, and no error.
		if result.Exit != 0 || len(c.words) > 0 && result.Stdout == help(t, Today, c.words[:len(c.words)-1]).Stdout {
			refused = append(refused, name+" is gone")
			continue
		}
		if n := requiredArguments(result.Stdout); n != c.arguments {
			refused = append(refused, fmt.Sprintf("%s took %d arguments, and takes %d", name, c.arguments, n))
		}
		for _, flag := range c.flags {
			if help(t, Today, c.words, flag).Exit != 0 {
				refused = append(refused, fmt.Sprintf("%s refuses %s", name, flag))
			}
		}
	}
	return refused
}

func TestCommandsAndFlagsOfAReleaseAreAccepted(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		assertNone(t, refusedCommands(t, commandsOf(t, r.Binary)), "the release's command lines no longer work")
	})
}

func TestCommandsAreReadFromAReleasesHelp(t *testing.T) {
	assert.Subset(t, commandsOf(t, firstRelease(t).Binary), []command{
		{nil, 0, []string{"--config=2", "-h", "--help", "-v", "--version"}},
		{[]string{"token"}, 1, []string{"--admin", "--count=2", "-h", "--help", "--config=2"}},
		{[]string{"completion", "bash"}, 0, []string{"-h", "--help", "--no-descriptions", "--config=2"}},
	})
}

func TestLostCommandOrFlagIsNoticed(t *testing.T) {
	assert.Equal(t, []string{
		"voucherd juggle is gone",
		"voucherd completion juggle is gone",
		"voucherd token took 2 arguments, and takes 1",
		"voucherd token refuses --juggle",
		"voucherd token refuses --count",
		"voucherd token refuses --admin=2",
	}, refusedCommands(t, []command{
		{words: []string{"juggle"}},
		{words: []string{"completion", "juggle"}},
		{[]string{"token"}, 2, []string{"--admin", "--juggle", "--count", "--admin=2"}},
	}))
}
