package handler

import "github.com/voucherd/voucherd/service/report"

// SupportServices is what these routes call.
type SupportServices struct {
	SiteSearch   *report.SiteSearch
	HeldBalances *report.HeldBalances
}

func (h *Handler) supportRoutes() {
	h.route(get, "/shop/:id/balances", ownerOf(pathShop, readKey), slow, h.heldBalances)
	h.route(get, "/site/search", admin, h.classes.other, h.searchSite)
	h.route(get, "/site/statement", admin, slow, h.siteStatement)
}
