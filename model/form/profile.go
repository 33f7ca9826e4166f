package form

import (
	"strings"
	"unicode"

	"github.com/voucherd/voucherd/model"
)

// Profile changes what others see of a user.
type Profile struct {
	NickName Field[string] `json:"nickName"`
	Icon     Field[string] `json:"icon"`
}

// Apply copies the fields that were sent. A new icon becomes an upload's address, which the caller must look up.
func (in Profile) Apply(user *model.User) error {
	var f Form
	if f.Text("nickName", in.NickName, &user.NickName, 32); in.NickName.sent() {
		visible := Narrow(user.NickName)
		f.Require("nickName", visible != "")
		f.Check(!strings.ContainsFunc(user.NickName, unicode.IsControl), "nickName", "只能有一行", "must be a single line")
		f.Check(visible != model.DeletedNickName, "nickName", "是已注销账号专用的名字", "is the name of deleted accounts")
	}
	before := user.Icon
	if f.Text("icon", in.Icon, &user.Icon, 255); user.Icon != before && user.Icon != "" {
		user.Icon = model.ImagePrefix + model.UploadName(user.Icon)
	}
	return f.Err()
}
