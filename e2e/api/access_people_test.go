package api_test

import (
	"net/http"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// peopleRows are the routes of admins, bans, takedowns and a user's own account.
func peopleRows(l *life) []accessRow {
	someone := func() int64 { return accountID(l.User()) }
	voucher := l.shop.Ordinary()
	return []accessRow{
		{"GET /site/admins", forAdmins, on()},
		{"PUT /site/admins/:userId", forAdmins, onNew(someone)},
		{"DELETE /site/admins/:userId", forAdmins, onNew(func() int64 { return newAdminID(l.Server, l.User()) })},
		{"GET /site/bans", forAdmins, on()},
		{"PUT /site/bans/:userId", forAdmins, onNew(someone)},
		{"DELETE /site/bans/:userId", forAdmins, onNew(func() int64 {
			id := someone()
			ban(l.Server, id, nil).OK()
			return id
		})},
		{"GET /site/blogs", forAdmins, on()},
		{"DELETE /blog/:id", audience{[]string{"buyer", "admin"}, "not_found"}, onNew(func() int64 { return publishBlog(l.buyer, l.shop) })},
		{"PUT /user/me", forUsers, with(M{"nickName": "Renamed"})},
		// Later rows need the callers' phones, so each repeats the change to the one that they have.
		{"PUT /user/phone", forUsers, func(string, string) call {
			return func(c *Client) *Reply { return changePhone(c, c.Phone, "000000") }
		}},
		// They need their accounts too. So each has an unpaid order, and only who is let in hears of it.
		{"DELETE /user/me", forUsers, func(string, string) call {
			return func(c *Client) *Reply {
				order := c.Post(M{"voucherId": voucher}, "/voucher-order")
				if reply := deleteAccount(c); reply.Code != "cannot_delete" {
					return reply
				}
				return c.Do(http.MethodPost, nil, "/voucher-order/%s/cancel", order.Text(""))
			}
		}},
	}
}
