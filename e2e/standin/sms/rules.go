package sms

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

var (
	mainlandPhone = regexp.MustCompile(`^1[3-9]\d{9}$`)
	// Neither provider allows a link in a variable, nor says how it finds one. This takes a bare host for one too.
	link = regexp.MustCompile(`(?i)://|\w\.[a-z]{2}|\d+(\.\d+){3}`)
)

// limit allows a phone so many messages in any window. The provider's name for it goes into the refusal.
type limit struct {
	messages int
	window   time.Duration
	name     string
}

func (s *Server) now() time.Time { return time.Now().Add(s.skipped) }

// reached returns the name of the first limit that the phone has reached, or "".
func (s *Server) reached(phone string, limits []limit) string {
	for _, l := range limits {
		sent, since := 0, s.now().Add(-l.window)
		for _, m := range s.messages {
			if m.Phone == phone && m.Time.After(since) {
				sent++
			}
		}
		if sent >= l.messages {
			return l.name
		}
	}
	return ""
}

func (s *Server) isFresh(signedAt time.Time, tolerance time.Duration) bool {
	return time.Now().Add(s.skew).Sub(signedAt).Abs() <= tolerance
}

// authorization is the header of that name, which has the same parts at both providers.
type authorization struct{ algorithm, credential, signedHeaders, signature string }

var authorizationParts = regexp.MustCompile(`^(\S+) Credential=([^,]+), ?SignedHeaders=([^,]+), ?Signature=([0-9a-f]{64})$`)

func authorizationOf(r *http.Request) authorization {
	parts := authorizationParts.FindStringSubmatch(r.Header.Get("Authorization"))
	if parts == nil {
		return authorization{}
	}
	return authorization{parts[1], parts[2], parts[3], parts[4]}
}

func (a authorization) covers(header string) bool {
	return strings.Contains(";"+a.signedHeaders+";", ";"+strings.ToLower(header)+";")
}

// headerLines lists the signed headers as they are signed.
func (a authorization) headerLines(r *http.Request) string {
	var lines strings.Builder
	for name := range strings.SplitSeq(a.signedHeaders, ";") {
		value := r.Header.Get(name)
		if name == "host" {
			value = r.Host
		}
		fmt.Fprintf(&lines, "%s:%s\n", name, strings.TrimSpace(value))
	}
	return lines.String()
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func mac(key []byte, text string) []byte {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(text))
	return h.Sum(nil)
}

func (a authorization) signs(key []byte, text string) bool {
	return a.signature == hex.EncodeToString(mac(key, text))
}

func newRequestID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
