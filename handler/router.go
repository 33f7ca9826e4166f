package handler

import (
	"net/http"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

// routes shows every route and who may call it. The rules are in access.go.
func (h *Handler) routes() {
	const get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete
	slow := httpx.Slow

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
	h.route(put, "/shop", ownerOf(editedShop), h.updateShop)
	h.route(get, "/shop/:id/staff", ownerOf(pathShop), h.listStaff)
	h.route(put, "/shop/:id/staff", ownerOf(pathShop), h.putStaff)
	h.route(del, "/shop/:id/staff/:userId", ownerOf(pathShop), h.removeStaff)

	h.route(get, "/voucher/list/:shopId", anyone, h.listVouchers)
	h.route(get, "/voucher/:id", anyone, h.getVoucher)
	h.route(post, "/voucher", ownerOf(publishingShop), h.publishVoucher(model.VoucherOrdinary))
	h.route(post, "/voucher/seckill", ownerOf(publishingShop), h.publishVoucher(model.VoucherSeckill))
	h.route(patch, "/voucher/:id", ownerOf(editedVoucher[voucherEdit]), h.updateVoucher)
	h.route(post, "/voucher/:id/stock", ownerOf(editedVoucher[stockEdit]), h.restock)
	h.route(get, "/voucher/:id/progress", cashierOf(pathVoucher), slow(h.progress))
	h.route(get, "/shop/:id/vouchers", cashierOf(pathShop), slow(h.shopVouchers))

	h.route(post, "/voucher-order/seckill/:id", user, h.buySeckill)
	h.route(post, "/voucher-order", user, h.buy)
	h.route(get, "/voucher-order/of/me", user, h.myOrders)
	h.route(get, "/voucher-order/:id", buyerOrOwner, onOrder(h.Orders.View))
	h.route(get, "/voucher-order/:id/qr", buyer, h.orderQR)
	h.route(post, "/voucher-order/:id/pay", buyer, onOrder(h.Orders.Pay))
	h.route(post, "/voucher-order/:id/cancel", buyerOrOwner, onOrder(h.Orders.Cancel))
	h.route(post, "/voucher-order/:id/refund", buyerOrOwner, onOrder(h.Orders.Refund))

	h.route(post, "/payment/notify", gateway, h.notify)
	h.route(get, "/shop/:id/balance", customerOf(pathShop), h.balance)
	h.route(post, "/shop/:id/top-up", cashierOf(pathShop), h.topUp)
	h.route(get, "/shop/:id/top-ups", cashierOf(pathShop), slow(h.topUps))
	h.route(post, "/shop/:id/redeem/preview", cashierOf(pathShop), h.preview)
	h.route(post, "/shop/:id/redeem", cashierOf(pathShop), h.redeem)
	h.route(post, "/shop/:id/redeem/undo", cashierOf(pathShop), h.undo)
	h.route(get, "/shop/:id/redemptions", cashierOf(pathShop), h.undoable)
	h.route(post, "/attempts/close", user, h.closeAttempt)

	h.route(get, "/shop/:id/orders", ownerOf(pathShop), slow(h.searchOrders))
	h.route(get, "/shop/:id/statement", ownerOf(pathShop), slow(h.statement))
	h.route(get, "/shop/:id/refunds-owed", ownerOf(pathShop), h.refundsOwed)
	h.route(post, "/shop/:id/refunds-owed/:paymentId/sent", ownerOf(pathShop), h.refundSent)
	h.route(get, "/stats/daily", admin, slow(h.dailyStats))

	h.route(get, "/user/:id", user, h.getUser)
	h.route(get, "/user/info/:id", user, h.profile)
	h.route(post, "/user/sign", user, h.checkIn)
	h.route(get, "/user/sign/count", user, h.streak)

	h.route(post, "/blog", user, h.publishBlog)
	h.route(get, "/blog/hot", userOrVisitor, h.hotBlogs)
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
	h.route(get, "/upload/blog/delete", user, slow(h.deleteOwnUpload))
	h.route(get, "/imgs/*file", anyone, h.picture)

	h.route(get, "/", anyone, h.home)
	h.route(get, "/app/*file", anyone, h.page("app"))
	h.route(get, "/admin/*file", anyone, h.page("admin"))
	h.route(get, "/shared/*file", anyone, h.page("shared"))
	h.route(get, "/docs/*file", anyone, h.page("docs"))
	h.server.HandleUnknown(unknownPath)
}
