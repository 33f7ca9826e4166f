package form

import (
	"strings"

	"github.com/voucherd/voucherd/model"
)

// Badge is the part of a request that names someone who acts for a shop, and caps their top-ups.
type Badge struct {
	Name       Field[string] `json:"name"`
	TopUpLimit Field[int64]  `json:"topUpLimit"`
}

// Apply copies the fields that were sent.
func (in Badge) Apply(badge *model.Badge) error {
	var f Form
	f.Text("name", in.Name, &badge.Name, 32)
	f.Int("topUpLimit", in.TopUpLimit, new(int64), 0, model.MaxAmount)
	optional(in.TopUpLimit, &badge.TopUpLimit)
	return f.Err()
}

// Staff is a request that gives a phone's user a place on a shop's staff.
type Staff struct {
	Phone Field[string] `json:"phone"`
	Role  Field[string] `json:"role"`
	Badge
}

// Apply copies the role and the fields that were sent. An owner has no limit, since they could lift it.
func (in Staff) Apply(member *model.Staff) error {
	switch member.Role = model.Role(strings.ToLower(strings.TrimSpace(in.Role.Value))); {
	case !member.Role.IsStaff():
		return model.Invalid("role", "必须是 owner 或 cashier", "must be owner or cashier")
	case member.Role == model.RoleOwner && in.TopUpLimit.Given:
		return model.Invalid("topUpLimit", "只适用于收银员", "is only for a cashier")
	case member.Role == model.RoleOwner:
		member.TopUpLimit = nil
	}
	return in.Badge.Apply(&member.Badge)
}
