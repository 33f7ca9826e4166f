package handler

import (
	"net/http"

	"github.com/voucherd/voucherd/model"
)

const get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

// routes shows every route, who may call it, and how it waits under load. The rules are in access.go, and the classes in classes.go.
// An API key may call the routes whose rule names its scope, such as readKey, and those that are for anyone.
func (h *Handler) routes() {
	counter, manage, other := h.classes.counter, h.classes.manage, h.classes.other

	h.route(get, "/healthz", anyone, direct, h.health)
	h.route(get, "/readyz", anyone, direct, h.ready)
	h.route(get, "/meta", anyone, direct, h.meta)
	h.route(get, "/openapi.yaml", anyone, direct, h.openAPI)

	h.route(post, "/user/code", anyone, other, h.sendCode)
	h.route(post, "/user/login", anyone, direct, h.login)
	h.route(post, "/user/logout", user, other, h.logout)
	h.route(get, "/user/me", user, other, h.me)
	h.route(put, "/user/password", user, other.slowly, h.setPassword)

	h.route(get, "/shop-type/list", anyone, other, h.shopTypes)
	h.route(post, "/shop-type", admin, other, h.addShopType)
	h.route(put, "/shop-type/:id", admin, other, h.updateShopType)
	h.route(del, "/shop-type/:id", admin, other, h.removeShopType)
	h.route(get, "/shop/:id", anyone, direct, h.getShop)
	h.route(get, "/shop/:id/branches", anyone, other, h.branches)
	h.route(get, "/shop/of/type", anyone, other, h.shopsOfType)
	h.route(get, "/shop/of/name", anyone, other, h.shopsOfName)
	h.route(post, "/shop", admin, other, h.createShop)
	h.route(put, "/shop", ownerOf(editedShop), manage, h.updateShop)
	h.route(get, "/shop/:id/accounts", adminAt(pathShop), manage, h.shopAccounts)
	h.route(get, "/shop/:id/staff", ownerOf(pathShop), manage, h.listStaff)
	h.route(put, "/shop/:id/staff", ownerOf(pathShop), manage, h.putStaff)
	h.route(del, "/shop/:id/staff/:userId", ownerOf(pathShop), manage, h.removeStaff)
	h.route(get, "/shop/:id/keys", ownerOf(pathShop), manage, h.listKeys)
	h.route(post, "/shop/:id/keys", ownerOf(pathShop), manage, h.createKey)
	h.route(del, "/shop/:id/keys/:keyId", ownerOf(pathShop), manage, h.revokeKey)

	h.route(get, "/voucher/list/:shopId", anyone, direct, h.listVouchers)
	h.route(get, "/voucher/deals", anyone, direct, h.deals)
	h.route(get, "/voucher/:id", anyone, direct, h.getVoucher)
	h.route(get, "/voucher/:id/qr", anyone, other, h.voucherQR)
	h.route(post, "/voucher", ownerOf(publishingShop), manage, h.publishVoucher(model.VoucherOrdinary))
	h.route(post, "/voucher/seckill", ownerOf(publishingShop), manage, h.publishVoucher(model.VoucherSeckill))
	h.route(patch, "/voucher/:id", ownerOf(editedVoucher[voucherEdit]), manage, h.updateVoucher)
	h.route(patch, "/voucher/:id/series", ownerOf(editedVoucher[seriesEdit]), manage, h.updateSeries)
	h.route(post, "/voucher/:id/stock", ownerOf(editedVoucher[stockEdit]), manage, h.restock)
	h.route(get, "/voucher/:id/progress", cashierOf(pathVoucher, readKey), slow, h.progress)
	h.route(get, "/shop/:id/vouchers", cashierOf(pathShop, readKey), slow, h.shopVouchers)

	h.route(put, "/voucher/:id/line", user, direct, h.joinLine)
	h.route(get, "/voucher/:id/line", user, direct, h.myPlace)
	h.route(del, "/voucher/:id/line", user, other, h.leaveLine)
	h.route(get, "/line/of/me", user, other, h.myPlaces)
	h.route(get, "/voucher/:id/draw", anyone, direct, h.draw)
	h.route(get, "/voucher/:id/draw/tickets", anyone, direct, h.drawTickets)

	h.route(put, "/voucher/:id/reminder", user, direct, h.setReminder)
	h.route(get, "/voucher/:id/reminder", user, direct, h.reminder)
	h.route(del, "/voucher/:id/reminder", user, direct, h.removeReminder)
	h.route(get, "/voucher/:id/calendar", anyone, direct, h.calendar)

	h.route(post, "/voucher-order/seckill/:id", user, direct, h.buySeckill)
	h.route(post, "/voucher-order", user, direct, h.buy)
	h.route(get, "/voucher-order/of/me", user, other, h.myOrders)
	h.route(get, "/voucher-order/:id", buyerOrOwnerOr(readKey), direct, onOrder(h.Orders.View))
	h.route(get, "/voucher-order/:id/qr", buyer, direct, h.orderQR)
	h.route(post, "/voucher-order/:id/pay", buyer, direct, onOrder(h.Orders.Pay))
	h.route(post, "/voucher-order/:id/checkout", buyer, slow, h.startCheckout)
	h.route(post, "/voucher-order/:id/checkout/check", buyer, direct, h.checkCheckouts)
	h.route(post, "/voucher-order/:id/cancel", buyerOrOwner, direct, onOrder(h.Orders.Cancel))
	h.route(post, "/voucher-order/:id/refund", buyerOrOwner, direct, onOrder(h.Orders.Refund))

	h.route(post, "/payment/wechat/notify", signedBy(model.PayWeChat), slow, h.gatewayNotify(wechatAck))
	h.route(post, "/payment/alipay/notify", signedBy(model.PayAlipay), slow, h.gatewayNotify(alipayAck))
	h.route(post, "/payment/notify", adapter, direct, h.notify)
	h.route(get, "/payment/return/:id", anyone, direct, backFromGateway)

	h.route(get, "/shop/:id/balance", customerOf(pathShop), direct, h.balance(other))
	h.route(post, "/shop/:id/top-up", cashierOf(pathShop, topUpKey), counter, h.topUp)
	h.route(get, "/shop/:id/top-ups", cashierOf(pathShop, topUpKey, readKey), slow, h.topUps)
	h.route(post, "/shop/:id/redeem/preview", cashierOf(pathShop, redeemKey), counter, h.preview)
	h.route(post, "/shop/:id/redeem", cashierOf(pathShop, redeemKey), counter, h.redeem)
	h.route(post, "/shop/:id/redeem/undo", cashierOf(pathShop, redeemKey), counter, h.undo)
	h.route(get, "/shop/:id/redemptions", cashierOf(pathShop, redeemKey), counter, h.undoable)
	h.route(post, "/attempts/close", userOr(attemptedShop, redeemKey, topUpKey), other, h.closeAttempt)

	h.route(get, "/shop/:id/orders", ownerOf(pathShop, readKey), slow, h.searchOrders)
	h.route(get, "/shop/:id/statement", ownerOf(pathShop, readKey), slow, h.statement)
	h.route(get, "/shop/:id/payments", ownerOf(pathShop, readKey), slow, h.searchPayments)
	h.route(get, "/shop/:id/refunds-owed", ownerOf(pathShop, readKey), manage, h.refundsOwed)
	h.route(post, "/shop/:id/refunds-owed/:paymentId/sent", ownerOf(pathShop), manage, h.refundSent)
	h.route(get, "/shop/:id/changes", ownerOf(pathShop), manage, h.shopChanges)

	h.route(get, "/stats/daily", admin, slow, h.dailyStats)
	h.route(get, "/site/changes", admin, other, h.siteChanges)
	h.route(get, "/site/refunds", admin, other, paged(h.PaymentLists.OwedAtAnyShop))
	h.route(get, "/site/reconciliations", admin, other, paged(h.Reconciler.Results))
	h.route(get, "/site/outbox", admin, other, paged(h.Outbox.GaveUp))
	h.route(post, "/site/outbox/retry", admin, other, h.retryWork)

	h.peopleRoutes()
	h.endingRoutes()
	h.supportRoutes()

	h.route(get, "/user/:id", user, other, h.getUser)
	h.route(get, "/user/info/:id", user, other, h.profile)
	h.route(post, "/user/sign", user, other, h.checkIn)
	h.route(get, "/user/sign/count", user, other, h.streak)

	h.route(post, "/blog", user, other, h.publishBlog)
	h.route(get, "/blog/hot", userOrVisitor, other, h.hotBlogs)
	h.route(get, "/blog/:id", user, other, h.getBlog)
	h.route(get, "/blog/of/me", user, other, h.myBlogs)
	h.route(get, "/blog/of/user", user, other, h.blogsOfUser)
	h.route(get, "/blog/of/follow", user, other, h.feed)
	h.route(put, "/blog/like/:id", user, other, h.toggleLike)
	h.route(get, "/blog/likes/:id", user, other, h.likers)
	h.route(put, "/follow/:id/:isFollow", user, other, h.setFollow)
	h.route(get, "/follow/or/not/:id", user, other, h.isFollowing)
	h.route(get, "/follow/common/:id", user, other, h.commonFollows)

	h.route(post, "/upload/blog", user, direct, h.upload)
	h.route(get, "/upload/blog/delete", user, other.slowly, h.deleteOwnUpload)
	h.route(get, "/imgs/*file", anyone, direct, h.picture)

	h.route(get, "/", anyone, direct, h.home)
	h.route(get, "/app/*file", anyone, direct, h.page("app"))
	h.route(get, "/admin/*file", anyone, direct, h.page("admin"))
	h.route(get, "/shared/*file", anyone, direct, h.page("shared"))
	h.route(get, "/docs/*file", anyone, direct, h.page("docs"))
	h.server.HandleUnknown(unknownPath)
}
