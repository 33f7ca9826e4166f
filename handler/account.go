package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) sendCode(r *httpx.Request) (any, error) {
	return nil, h.CodeLogin.SendCode(r.Ctx, r.Query("phone"), r.Origin())
}

func (h *Handler) login(r *httpx.Request) (any, error) {
	var in struct {
		Phone    form.Field[string] `json:"phone"`
		Code     form.Field[string] `json:"code"`
		Password form.Field[string] `json:"password"`
	}
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	if !in.Code.Given && (in.Password.Given || in.Password.Null) {
		// A password may have to queue for a core.
		return h.classes.other.slowly(func(r *httpx.Request) (any, error) {
			return h.Passwords.Login(r.Ctx, in.Phone.Value, in.Password.Value)
		})(r)
	}
	return h.CodeLogin.Login(r.Ctx, in.Phone.Value, in.Code.Value)
}

func (h *Handler) logout(r *httpx.Request) (any, error) {
	return nil, h.Sessions.Logout(r.Ctx, r.Token())
}

func (h *Handler) me(r *httpx.Request) (any, error) { return h.People.Me(r.Ctx, r.UserID) }

func (h *Handler) setPassword(r *httpx.Request) (any, error) {
	var in form.Password
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return nil, h.Passwords.Set(r.Ctx, r.UserID, r.Token(), in)
}

func (h *Handler) editMe(r *httpx.Request) (any, error) {
	var in form.Profile
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	if err := h.Profiles.Edit(r.Ctx, r.UserID, in); err != nil {
		return nil, err
	}
	return h.me(r)
}

func (h *Handler) changePhone(r *httpx.Request) (any, error) {
	var in struct {
		Phone form.Field[string] `json:"phone"`
		Code  form.Field[string] `json:"code"`
	}
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	if err := h.Phones.Change(r.Ctx, r.UserID, r.Token(), in.Phone.Value, in.Code.Value); err != nil {
		return nil, err
	}
	return h.me(r)
}

// deleteMe also takes a token that is no login, since it may be the one that deleted its account.
func (h *Handler) deleteMe(r *httpx.Request) (any, error) {
	return nil, h.Deletions.Delete(r.Ctx, r.UserID, r.Token())
}
