package model

import (
	"regexp"
	"unicode/utf8"
)

const (
	minPasswordLength = 8
	maxPasswordBytes  = 72 // bcrypt reads no more
)

var usableHash = regexp.MustCompile(`^\$2[aby]\$(0[4-9]|1[0-4])\$[./A-Za-z0-9]{53}$`)

// UsableHash reports whether hash is bcrypt of cost 14 or less. A higher one would hold a core for seconds.
func UsableHash(hash string) bool { return usableHash.MatchString(hash) }

// PasswordInput sets a password. To replace one takes the old one or a login code.
type PasswordInput struct {
	Password    Field[string] `json:"password"`
	OldPassword Field[string] `json:"oldPassword"`
	Code        Field[string] `json:"code"`
}

// Check refuses a new password that is too short or too long. It is taken as typed, spaces included.
func (in PasswordInput) Check() error {
	var f Form
	f.Require("password", in.Password.Given)
	f.Check(utf8.RuneCountInString(in.Password.Value) >= minPasswordLength, "password",
		"至少 %d 个字符", "must have at least %d characters", minPasswordLength)
	f.Check(len(in.Password.Value) <= maxPasswordBytes, "password",
		"最多 %d 个字节（一个汉字占 3 个）", "may have at most %d bytes (a Chinese character takes 3)", maxPasswordBytes)
	return f.Err()
}
