package handler

import (
	"net/http"

	"github.com/voucherd/voucherd/model"
)

// routes shows every route and who may call it. Where the shop is not in the
// path, the service checks the role that the comment names.
func (h *Handler) routes() {
	const get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

	h.route(get, "/healthz", anyone, h.health)
	h.route(get, "/readyz", anyone, h.ready)
	h.route(get, "/meta", anyone, h.meta)
	h.route(get, "/openapi.yaml", anyone, h.openAPI)

	h.route(post, "/user/code", anyone, h.sendCode)
	h.route(post, "/user/login", anyone, h.login)
	h.route(post, "/user/logout", user, h.logout)
	h.route(get, "/user/me", user, h.me)
	h.route(put, "/user/password", user, slow(h.setPassword))

	h.route(get, "/shop-type/list", anyone, h.shopTypes)
	h.route(get, "/shop/:id", anyone, h.getShop)
	h.route(get, "/shop/of/type", anyone, h.shopsOfType)
	h.route(get, "/shop/of/name", anyone, h.shopsOfName)
	h.route(post, "/shop", admin, h.createShop)
	h.route(put, "/shop", user, h.updateShop) // owner
	h.route(get, "/shop/:id/staff", owner, h.listStaff)
	h.route(put, "/shop/:id/staff", owner, h.putStaff)
	h.route(del, "/shop/:id/staff/:userId", owner, h.removeStaff)

	h.route(get, "/voucher/list/:shopId", anyone, h.listVouchers)
	h.route(get, "/voucher/:id", anyone, h.getVoucher)
	h.route(post, "/voucher", user, h.createVoucher(model.VoucherOrdinary))        // owner
	h.route(post, "/voucher/seckill", user, h.createVoucher(model.VoucherSeckill)) // owner
	h.route(patch, "/voucher/:id", user, h.updateVoucher)                          // owner
	h.route(post, "/voucher/:id/stock", user, h.restock)                           // owner
	h.route(get, "/voucher/:id/progress", user, slow(h.progress))                  // cashier
	h.route(get, "/shop/:id/vouchers", cashier, slow(h.shopVouchers))

	h.route(post, "/voucher-order/seckill/:id", user, h.buySeckill)
	h.route(post, "/voucher-order", user, h.buy)
	h.route(get, "/voucher-order/of/me", user, h.myOrders)
	h.route(get, "/voucher-order/:id", user, onOrder(h.Orders.Get))            // its buyer, owner
	h.route(get, "/voucher-order/:id/qr", user, h.orderQR)                     // its buyer
	h.route(post, "/voucher-order/:id/pay", user, onOrder(h.Orders.Pay))       // its buyer
	h.route(post, "/voucher-order/:id/cancel", user, onOrder(h.Orders.Cancel)) // its buyer, owner
	h.route(post, "/voucher-order/:id/refund", user, onOrder(h.Orders.Refund)) // its buyer, owner

	h.route(post, "/payment/notify", anyone, h.notify) // signed
	h.route(get, "/shop/:id/balance", customer, h.balance)
	h.route(post, "/shop/:id/top-up", cashier, h.topUp)
	h.route(get, "/shop/:id/top-ups", cashier, slow(h.topUps))
	h.route(post, "/shop/:id/redeem/preview", cashier, h.preview)
	h.route(post, "/shop/:id/redeem", cashier, h.redeem)
	h.route(post, "/shop/:id/redeem/undo", cashier, h.undo)

	h.route(get, "/shop/:id/orders", owner, slow(h.searchOrders))
	h.route(get, "/shop/:id/statement", owner, slow(h.statement))
	h.route(get, "/shop/:id/refunds-owed", owner, h.refundsOwed)
	h.route(post, "/shop/:id/refunds-owed/:paymentId/sent", owner, h.refundSent)
	h.route(get, "/stats/daily", admin, slow(h.dailyStats))

	h.route(get, "/user/:id", user, h.getUser)
	h.route(get, "/user/info/:id", user, h.profile)
	h.route(post, "/user/sign", user, h.checkIn)
	h.route(get, "/user/sign/count", user, h.streak)

	h.route(post, "/blog", user, h.publishBlog)
	h.route(get, "/blog/hot", anyone, h.hotBlogs)
	h.route(get, "/blog/:id", user, h.getBlog)
	h.route(get, "/blog/of/me", user, h.myBlogs)
	h.route(get, "/blog/of/user", user, h.blogsOfUser)
	h.route(get, "/blog/of/follow", user, h.feed)
	h.route(put, "/blog/like/:id", user, h.toggleLike)
	h.route(get, "/blog/likes/:id", user, h.likers)
	h.route(put, "/follow/:id/:isFollow", user, h.setFollow)
	h.route(get, "/follow/or/not/:id", user, h.isFollowing)
	h.route(get, "/follow/common/:id", user, h.commonFollows)

	h.route(post, "/upload/blog", user, h.upload)
	h.route(get, "/upload/blog/delete", user, slow(h.deleteUpload)) // its uploader
	h.route(get, "/imgs/*file", anyone, h.picture)

	h.route(get, "/", anyone, h.home)
	h.route(get, "/app/*file", anyone, h.page("app"))
	h.route(get, "/admin/*file", anyone, h.page("admin"))
	h.route(get, "/shared/*file", anyone, h.page("shared"))
	h.route(get, "/docs/*file", anyone, h.page("docs"))
}
