package handler

import "github.com/voucherd/voucherd/model"

func (h *Handler) sendCode(r *request) (any, error) {
	return nil, h.Users.SendCode(r.ctx, r.query("phone"))
}

func (h *Handler) login(r *request) (any, error) {
	var in struct {
		Phone    model.Field[string] `json:"phone"`
		Code     model.Field[string] `json:"code"`
		Password model.Field[string] `json:"password"`
	}
	if err := r.body(&in); err != nil {
		return nil, err
	}
	if !in.Code.Given && (in.Password.Given || in.Password.Null) {
		// A password may have to queue for a core.
		return slow(func(r *request) (any, error) { return h.Passwords.Login(r.ctx, in.Phone.Value, in.Password.Value) })(r)
	}
	return h.Users.Login(r.ctx, in.Phone.Value, in.Code.Value)
}

func (h *Handler) logout(r *request) (any, error) { return nil, h.Sessions.Logout(r.ctx, r.token()) }

func (h *Handler) me(r *request) (any, error) { return h.Users.Me(r.ctx, r.userID) }
