package app

import (
	"log/slog"
	"net"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/app/demo"
	"github.com/voucherd/voucherd/config"
)

// The addresses are given and not listened on, so that the test opens no port to other machines.
func TestConveniencesBeyondLoopbackAreWarnedOf(t *testing.T) {
	for _, c := range []struct {
		ip       string
		demo     *demo.Access
		logCodes bool
		want     []string
	}{
		{"127.0.0.1", &demo.Access{}, true, nil},
		{"::1", &demo.Access{}, true, nil},
		{"0.0.0.0", nil, false, nil},
		{"0.0.0.0", &demo.Access{}, true, []string{"set demo", "set sms.log_codes"}},
		{"::", &demo.Access{}, false, []string{"set demo"}},
		{"192.0.2.1", nil, true, []string{"set sms.log_codes"}},
	} {
		var log strings.Builder
		a := App{Addr: &net.TCPAddr{IP: net.ParseIP(c.ip)}, Demo: c.demo}
		a.warnIfExposed(config.Config{SMS: config.SMS{LogCodes: c.logCodes}}, slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelWarn})))
		assert.Equal(t, c.want, regexp.MustCompile(`set \S+`).FindAllString(log.String(), -1), c.ip)
	}
}
