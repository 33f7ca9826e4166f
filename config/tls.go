package config

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// anyName, as a tls_server_name, accepts every certificate that the CA signed. Those that MySQL makes for itself name no host.
const anyName = "any"

// tlsSettings are one store's tls_ settings.
type tlsSettings struct{ caFile, certFile, keyFile, serverName string }

// TLSConfig reads the files that the tls_ settings name. It is nil if none is set, which leaves TLS to the DSN.
func (d Database) TLSConfig() (*tls.Config, error) {
	return tlsSettings{d.TLSCAFile, d.TLSCertFile, d.TLSKeyFile, d.TLSServerName}.load("database", false)
}

// TLSConfig reads the files that the tls_ settings name. It is nil if TLS is off.
func (r Redis) TLSConfig() (*tls.Config, error) {
	return tlsSettings{r.TLSCAFile, r.TLSCertFile, r.TLSKeyFile, r.TLSServerName}.load("redis", r.TLS)
}

func (s tlsSettings) load(section string, on bool) (c *tls.Config, err error) {
	if !on && s == (tlsSettings{}) {
		return nil, nil
	}
	c = &tls.Config{MinVersion: tls.VersionTLS12, ServerName: s.serverName}
	if s.caFile != "" {
		if c.RootCAs, err = readCAs(s.caFile); err != nil {
			return nil, Fault(section+".tls_ca_file", err)
		}
	}
	if s.certFile != "" {
		pair, err := tls.LoadX509KeyPair(s.certFile, s.keyFile)
		if err != nil {
			return nil, fmt.Errorf("%s and %s: %w", label(section+".tls_cert_file"), label(section+".tls_key_file"), err)
		}
		c.Certificates = []tls.Certificate{pair}
	}
	if s.serverName == anyName {
		// Go's own check cannot leave the name out, so another takes its place.
		c.ServerName, c.InsecureSkipVerify, c.VerifyConnection = "", true, signedBy(c.RootCAs)
	}
	return c, nil
}

func readCAs(file string) (*x509.CertPool, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no certificate in PEM", file)
	}
	return pool, nil
}

func signedBy(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, cert := range state.PeerCertificates[1:] { // a client always gets at least one
			options.Intermediates.AddCert(cert)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		return err
	}
}
