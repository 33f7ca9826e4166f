package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOriginsAreSpeltAsBrowsersSendThem(t *testing.T) {
	c := mustLoad(t, "", "VOUCHERD_HTTP_CORS_ORIGINS=HTTPS://Shop.Example/，https://a.example:443 http://a.example:443, http://[::1]:5173,https://例子.中国")
	assert.Equal(t, []string{
		"https://shop.example", "https://a.example", "http://a.example:443", "http://[::1]:5173", "https://xn--fsqu00a.xn--fiqs8s",
	}, c.HTTP.CORSOrigins)
}
