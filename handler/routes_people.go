package handler

import (
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/removal"
)

// PeopleServices is what these routes call.
type PeopleServices struct {
	Admins    *account.Admins
	Bans      *account.Bans
	Phones    *account.Phones
	Banisher  *removal.Banisher
	Deletions *removal.Deletions
}

func (h *Handler) peopleRoutes() {
	other := h.classes.other

	h.route(put, "/user/me", user, other, h.editMe)
	h.route(put, "/user/phone", user, other, h.changePhone)
	h.route(del, "/user/me", userOrVisitor, other.slowly, h.deleteMe)
	h.route(del, "/blog/:id", user, other.slowly, h.deleteBlog)

	h.route(get, "/site/admins", admin, other, h.listAdmins)
	h.route(put, "/site/admins/:userId", admin, other, onUser(h.Admins.Add))
	h.route(del, "/site/admins/:userId", admin, other, onUser(h.Admins.Remove))
	h.route(get, "/site/bans", admin, other, paged(h.Bans.List))
	h.route(put, "/site/bans/:userId", admin, other.slowly, h.ban)
	h.route(del, "/site/bans/:userId", admin, other, onUser(h.Bans.Lift))
	h.route(get, "/site/blogs", admin, slow, h.searchBlogs)
}
