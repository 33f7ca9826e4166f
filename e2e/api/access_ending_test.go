package api_test

import (
	"net/http"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// endingRows are the routes that withdraw a voucher and close a shop.
func endingRows(l *life) []accessRow {
	voucher := func() int64 { return l.shop.Ordinary() }
	// The other rows still need the shop itself, so these close a twin that has the same staff.
	twinShop := func() int64 {
		id := l.Admin().Post(M{"name": "Twin", "typeId": 1, "address": "2 Test Road"}, "/shop").OK().Int("")
		l.Admin().Do(http.MethodPut, M{"phone": l.shop.Owner.Phone, "role": "owner"}, "/shop/%d/staff", id).OK()
		l.Admin().Do(http.MethodPut, M{"phone": l.shop.Cashier.Phone, "role": "cashier"}, "/shop/%d/staff", id).OK()
		return id
	}
	// The work would otherwise change rows while a later route's refusals are being compared.
	awaitingWork := func(create func() int64) func(string, string) call {
		return func(method, path string) call {
			send := onNew(create)(method, path)
			return func(c *Client) *Reply {
				defer l.AwaitOutbox()
				return send(c)
			}
		}
	}
	return []accessRow{
		{"GET /voucher/:id/withdraw", forOwners, on(voucher())},
		{"POST /voucher/:id/withdraw", forOwners, awaitingWork(voucher)},
		{"GET /shop/:id/close", forOwners, on(l.shop.ID)},
		{"POST /shop/:id/close", forOwners, awaitingWork(twinShop)},
	}
}
