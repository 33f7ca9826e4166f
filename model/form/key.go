package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
)

// Key is a request for an API key.
type Key struct {
	Scopes Field[[]Field[string]] `json:"scopes"`
	Badge
}

// Apply checks the fields, and copies them to a new key.
func (in Key) Apply(key *model.Key) error {
	var asked []model.Scope
	for _, typed := range in.Scopes.Value {
		asked = append(asked, model.Scope(strings.ToLower(Narrow(typed.Value))))
	}
	key.Scopes = slices.DeleteFunc(model.Scopes(), func(s model.Scope) bool { return !slices.Contains(asked, s) })
	hasUnknown := slices.ContainsFunc(asked, func(s model.Scope) bool { return !slices.Contains(key.Scopes, s) })

	var f Form
	f.Require("name", in.Name.Given)
	f.Check(len(asked) > 0 && !hasUnknown, "scopes", "必须是 redeem、top-up、read 中的一项或多项", "must list one or more of redeem, top-up and read")
	f.Check(!in.TopUpLimit.Given || slices.Contains(asked, model.ScopeTopUp), "topUpLimit", "只适用于有 top-up 权限的密钥", "is only for a key with the scope top-up")
	return cmp.Or(f.Err(), in.Badge.Apply(&key.Badge))
}
