package config

import (
	"errors"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// origins reads a web origin, and spells it as a browser does, since the two are compared as text.
func origins(_, text string) (any, error) {
	if strings.Contains(text, "*") {
		return nil, errors.New("must name each origin in full, without *")
	}
	const shape = "list origins such as https://shop.example.com or http://localhost:5173, with no path, query or user"
	u, err := url.Parse(strings.TrimSuffix(strings.ToLower(text), "/"))
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" || u.Path != "" || strings.ContainsAny(text, "?#@") {
		return nil, must(false, shape)
	}
	host, err := idna.ToASCII(u.Hostname())
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := u.Port(); port != "" && port != defaultPorts[u.Scheme] {
		host += ":" + port
	}
	return []string{u.Scheme + "://" + host}, must(err == nil, shape)
}
