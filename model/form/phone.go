package form

import (
	"regexp"
	"strings"

	"github.com/voucherd/voucherd/model"
)

var phonePattern = regexp.MustCompile(`^(?:\+?86|0086)?(1[3-9]\d{9}|` + model.DemoPhonePrefix + `\d{4})$`)

// ParsePhone reads a number that a person can own.
func ParsePhone(s string) (model.Phone, error) {
	phone, err := ParseAccountPhone(s)
	if err != nil || strings.HasPrefix(string(phone), model.DemoPhonePrefix) {
		return "", model.ErrInvalidPhone
	}
	return phone, nil
}

// ParseAccountPhone is ParsePhone for looking someone up: it also reads a demo user's number.
func ParseAccountPhone(s string) (model.Phone, error) {
	match := phonePattern.FindStringSubmatch(Ungroup(s))
	if match == nil {
		return "", model.ErrInvalidPhone
	}
	return model.Phone(match[1]), nil
}
