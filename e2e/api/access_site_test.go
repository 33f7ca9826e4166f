package api_test

import (
	"crypto/rand"
	"net/http"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// siteRows are the routes of the search, the site's books, the change log and the categories.
func siteRows(l *life) []accessRow {
	category := func() int64 { return l.Admin().Do(http.MethodPost, M{"name": rand.Text()}, "/shop-type").OK().Int("") }
	return []accessRow{
		{"GET /shop/:id/balances", forOwners.andKeys("read"), on(l.shop.ID)},
		{"GET /site/search", forAdmins, on("?q=", l.buyer.Phone)},
		{"GET /site/statement", forAdmins, on()},
		{"GET /shop/:id/changes", forOwners, on(l.shop.ID)},
		{"GET /site/changes", forAdmins, on()},
		{"POST /shop-type", forAdmins, with(M{"name": rand.Text()})},
		{"PUT /shop-type/:id", forAdmins, with(M{"sort": 99}, category())},
		{"DELETE /shop-type/:id", forAdmins, onNew(category)},
	}
}
