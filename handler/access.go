package handler

import (
	"strings"

	"github.com/voucherd/voucherd/model"
)

// Who may call a route. customer, cashier and owner are roles at the shop in the path's :id.
const (
	anyone   model.Role = ""
	user                = model.RoleUser
	customer model.Role = "customer"
	cashier             = model.RoleCashier
	owner               = model.RoleOwner
	admin               = model.RoleAdmin
)

func (h *Handler) admit(r *request, who model.Role) (err error) {
	if who == anyone {
		return nil
	}
	if r.userID, err = h.Sessions.UserID(r.ctx, r.token()); err != nil {
		return err
	}
	switch who {
	case user:
		return nil
	case admin:
		return h.Staff.RequireAdmin(r.ctx, r.userID)
	case customer:
		who = user
	}
	shopID := r.pathID("id")
	if r.Err() != nil {
		return r.Err()
	}
	r.actor, err = h.Staff.Actor(r.ctx, r.userID, shopID, who)
	return err
}

// token is the Authorization header, bare or after "Bearer ".
func (r *request) token() string {
	const scheme = "bearer "
	token := r.gin.GetHeader("Authorization")
	if len(token) > len(scheme) && strings.EqualFold(token[:len(scheme)], scheme) {
		token = token[len(scheme):]
	}
	return strings.TrimSpace(token)
}
