package model

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Narrow trims s and turns the full-width digits and signs of a Chinese input
// method into ASCII.
func Narrow(s string) string { return strings.TrimSpace(width.Fold.String(s)) }

// Ungroup returns a typed or pasted number without the spaces, dashes, dots,
// brackets and invisible marks that people and address books put in it.
func Ungroup(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) || strings.ContainsRune("().", r) {
			return -1
		}
		return r
	}, Narrow(s))
}

// Phone is an 11-digit mainland China mobile number.
type Phone string

// DemoPhonePrefix starts the demo users' numbers. No carrier issues it.
const DemoPhonePrefix = "1000000"

var phonePattern = regexp.MustCompile(`^(?:\+?86|0086)?(1[3-9]\d{9}|` + DemoPhonePrefix + `\d{4})$`)

// ParsePhone reads a number that a person can own.
func ParsePhone(s string) (Phone, error) {
	phone, err := ParseAccountPhone(s)
	if err != nil || strings.HasPrefix(string(phone), DemoPhonePrefix) {
		return "", ErrInvalidPhone
	}
	return phone, nil
}

// ParseAccountPhone is ParsePhone for looking someone up: it also reads a demo user's number.
func ParseAccountPhone(s string) (Phone, error) {
	match := phonePattern.FindStringSubmatch(Ungroup(s))
	if match == nil {
		return "", ErrInvalidPhone
	}
	return Phone(match[1]), nil
}

// Masked hides the middle of the number: 138****0001.
func (p Phone) Masked() string {
	if len(p) < 11 {
		return "****"
	}
	return string(p[:3]) + "****" + string(p[len(p)-4:])
}
