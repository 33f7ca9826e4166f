package handler

import "github.com/voucherd/voucherd/service/ending"

// EndingServices is what these routes call.
type EndingServices struct {
	Endings *ending.Endings
}

func (h *Handler) endingRoutes() {
	manage := h.classes.manage

	h.route(get, "/voucher/:id/withdraw", ownerOf(pathVoucher), slow, h.withdrawal)
	h.route(post, "/voucher/:id/withdraw", ownerOf(pathVoucher), manage.slowly, h.withdrawVoucher)
	h.route(get, "/shop/:id/close", ownerOf(pathShop), slow, h.closing)
	h.route(post, "/shop/:id/close", ownerOf(pathShop), manage.slowly, h.closeShop)
}
