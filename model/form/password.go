package form

import "unicode/utf8"

const (
	minPasswordLength = 8
	maxPasswordBytes  = 72 // bcrypt reads no more
)

// Password sets a password. To replace one takes the old one or a login code.
type Password struct {
	Password    Field[string] `json:"password"`
	OldPassword Field[string] `json:"oldPassword"`
	Code        Field[string] `json:"code"`
}

// Check refuses a new password that is too short or too long. It is taken as typed, spaces included.
func (in Password) Check() error {
	var f Form
	f.Require("password", in.Password.Given)
	f.Check(utf8.RuneCountInString(in.Password.Value) >= minPasswordLength, "password",
		"至少 %d 个字符", "must have at least %d characters", minPasswordLength)
	f.Check(len(in.Password.Value) <= maxPasswordBytes, "password",
		"最多 %d 个字节（一个汉字占 3 个）", "may have at most %d bytes (a Chinese character takes 3)", maxPasswordBytes)
	return f.Err()
}
