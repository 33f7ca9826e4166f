package model

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzOriginClient(f *testing.F) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("fe80::/10")}
	clientOf := func(hops string) string {
		if client, named := Origin(strings.Split(hops, ",")).Client(proxies); named {
			return client.String()
		}
		return ""
	}
	for hops, want := range map[string]string{
		",192.0.2.1:80":                               "192.0.2.1/32",
		"192.0.2.2,192.0.2.1:80":                      "192.0.2.1/32",
		"192.0.2.3, 192.0.2.2 , 10.0.0.2,10.0.0.1:80": "192.0.2.2/32",
		"192.0.2.2:5000,[::ffff:10.0.0.1]:80":         "192.0.2.2/32",
		"::ffff:192.0.2.2,[fe80::1%eth0]:80":          "192.0.2.2/32",
		"2001:db8:1:2:3:4:5:6,10.0.0.1:80":            "2001:db8:1:2::/64",
		"[2001:db8:1:2::9],10.0.0.1:80":               "2001:db8:1:2::/64",
		",10.0.0.1:80":                                "",
		"10.0.0.2,10.0.0.1:80":                        "",
		"192.0.2.2, unknown,10.0.0.1:80":              "",
	} {
		assert.Equal(f, want, clientOf(hops), hops)
		f.Add(hops)
	}
	f.Fuzz(func(t *testing.T, forged string) {
		clientOf(forged)
		assert.Equal(t, "192.0.2.1/32", clientOf(forged+",192.0.2.1,10.0.0.1:80"))
	})
}
