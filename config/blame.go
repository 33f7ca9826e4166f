package config

import (
	"strings"
)

// tlsFaults give the setting that mends a failed handshake. They go by its text, since
// go-redis does not always keep an error's type, and a peer's alert has none.
var tlsFaults = []struct{ text, setting string }{
	{"x509: certificate signed by unknown authority", "tls_ca_file"},
	{"x509: certificate is valid for", "tls_server_name"},
	{"x509: certificate is not valid for any names", "tls_server_name"},
	{"x509: certificate relies on legacy Common Name", "tls_server_name"},
	{"doesn't contain any IP SANs", "tls_server_name"},
	{"remote error: tls: certificate required", "tls_cert_file"},
	{"remote error: tls: unknown certificate authority", "tls_cert_file"},
}

// unreachable is why a store could not be used, in one line.
type unreachable struct {
	key   string
	cause error
}

func (u unreachable) Error() string {
	return u.key + ": " + strings.ReplaceAll(u.cause.Error(), "\n", "; ")
}
func (u unreachable) Unwrap() error { return u.cause }

// Blame puts a setting's name before a failure to connect: that of the store's address, or of the tls_ setting that would mend it.
func Blame(addressKey string, err error) error {
	section, _, _ := strings.Cut(addressKey, ".")
	for _, fault := range tlsFaults {
		if strings.Contains(err.Error(), fault.text) {
			return unreachable{section + "." + fault.setting, err}
		}
	}
	return unreachable{addressKey, err}
}
