package config

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTrustedProxiesAreAddressesRangesOrNames(t *testing.T) {
	for value, want := range map[string]string{
		"":                           "[127.0.0.0/8 ::1/128 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7]",
		"none":                       "[]",
		"[]":                         "[]",
		"Loopback, 100.64.0.0/10":    "[127.0.0.0/8 ::1/128 100.64.0.0/10]",
		"[192.0.2.7, '2001:db8::1']": "[192.0.2.7/32 2001:db8::1/128]",
		"192.0.2.7/24":               "[192.0.2.0/24]",
		"'::ffff:192.0.2.7'":         "[192.0.2.7/32]",
	} {
		assert.Equal(t, want, fmt.Sprint(mustLoad(t, "http.trusted_proxies: "+value).HTTP.TrustedProxies), value)
	}
	assert.Empty(t, mustLoad(t, "", "VOUCHERD_HTTP_TRUSTED_PROXIES=none").HTTP.TrustedProxies)
	for _, wrong := range []string{"nginx", "10.0.0.0/33", "10.0.0.1:80", "10.0.0"} {
		_, err := load(t, "http.trusted_proxies: "+wrong)
		require.ErrorContains(t, err, "http.trusted_proxies (VOUCHERD_HTTP_TRUSTED_PROXIES): must list", wrong)
	}
}
