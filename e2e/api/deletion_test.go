package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
)

func deleteAccount(c *Client) *Reply { return c.Do(http.MethodDelete, nil, "/user/me") }

// traces returns the rows of any table that contain one of the texts.
func (l *life) traces(texts ...string) (found []string) {
	for _, table := range l.Tables(l.t) {
		for _, row := range l.rowsAsText(table) {
			for _, text := range texts {
				if strings.Contains(row, text) {
					found = append(found, table+": "+text)
				}
			}
		}
	}
	return found
}

// settle lets the outbox make its last pass over the users who were seen out.
func (l *life) settle() {
	l.t.Helper()
	l.Clock.Advance(6 * time.Minute)
	l.AwaitOutbox()
	assert.Zero(l.t, l.rows("tb_outbox"))
}

// leaveTracesAsBuyer has the buyer top up, redeem twice, and begin a payment at a gateway.
func (l *life) leaveTracesAsBuyer() (redeemed string) {
	voucher := l.shop.Ordinary()
	redeemed = l.pay(l.order(voucher))
	ticket := M{"code": l.code(redeemed)}
	for i, route := range []string{"redeem", "redeem/undo", "redeem"} {
		l.shop.Cashier.With("Idempotency-Key", fmt.Sprint("key-", i)).Post(ticket, "/shop/%d/%s", l.shop.ID, route).OK()
	}
	abandoned := l.order(voucher)
	l.buyer.With("X-Forwarded-For", "203.0.113.77").Post(M{"payType": byWeChat, "channel": "h5"}, "/voucher-order/%s/checkout", abandoned).OK()
	l.move(abandoned, "cancel").OK()
	return redeemed
}

// leaveTracesAsCashier has the buyer serve a customer at another shop, which then lets them go, and stay on at a third.
func (l *life) leaveTracesAsCashier(customer *Client) {
	former := l.NewShop()
	l.putStaff(former, l.buyer, "cashier", nil)
	former.Cashier = l.buyer
	former.TopUp(customer, 100)
	order := customer.Post(M{"voucherId": former.Ordinary()}, "/voucher-order").OK().Text("")
	l.buyer.With("Idempotency-Key", "own").Post(M{"orderId": order, "collected": true}, "/shop/%d/redeem", former.ID).OK()
	former.Owner.Do(http.MethodDelete, nil, "/shop/%d/staff/%d", former.ID, accountID(l.buyer)).OK()
	l.putStaff(l.NewShop(), l.buyer, "cashier", M{"name": "Badge Wang"})
}

// leaveTracesInCommunity returns a blog of the friend's that the buyer likes.
func (l *life) leaveTracesInCommunity(friend *Client) (liked int64) {
	id, picture := accountID(l.buyer), l.buyer.Upload(uploadPNG).OK().Text("")
	editMe(l.buyer, M{"icon": l.buyer.Upload(uploadPNG).OK().Text("")}).OK()
	own, liked := blogWith(l.buyer, l.shop, "My birthday", picture), publishBlog(friend, l.shop)
	likeBlog(friend, own).OK()
	likeBlog(friend, liked).OK()
	likeBlog(l.buyer, liked).OK()
	setFollow(friend, id, true).OK()
	setFollow(l.buyer, accountID(friend), true).OK()
	l.buyer.Post(nil, "/user/sign").OK()
	l.Exec(l.t, "INSERT INTO tb_user_info (user_id, city, create_time, update_time) VALUES (?, 'Hometown', '2026-01-01', '2026-01-01')", id)
	l.Exec(l.t, `INSERT INTO tb_blog_comments (user_id, blog_id, parent_id, answer_id, content, create_time, update_time)
		VALUES (?, ?, 0, 0, 'My comment', '2026-01-01', '2026-01-01')`, id, liked)
	return liked
}

func TestADeletedAccountLeavesNoPersonalDataAndTheBooksAddUp(t *testing.T) {
	gateways := StartGateways(t)
	l := startLife(t, withCodesInLog, startReceiver(t).tweak, gateways.Tweak)
	gateways.Follow(l.Server)
	l.buyer = userWithPassword(t, l.Server, "a long password")
	id, phone, friend := accountID(l.buyer), l.buyer.Phone, l.User()
	editMe(l.buyer, M{"nickName": "小鱼儿"}).OK()
	passwordLogin(l.Server, phone, "a wrong guess").Refused("invalid_password")
	secondLogin := loginByCode(t, l.Server, phone)
	redeemed := l.leaveTracesAsBuyer()
	l.leaveTracesAsCashier(friend)
	liked := l.leaveTracesInCommunity(friend)
	line := l.lineUp(nil, l.buyer, friend)
	remind(l.buyer, l.comingSale(time.Hour)).OK()
	personal := []string{phone, model.Phone(phone).Masked(), "小鱼儿", "$2a$", "203.0.113.77", "Badge Wang", "My birthday", "My comment", "Hometown", "/blogs/"}
	for _, text := range personal {
		require.NotEmpty(t, l.traces(text), "the search cannot find %s", text)
	}
	books := l.statement(l.today()).Data

	deleteAccount(l.buyer).OK()

	assert.Empty(t, l.traces(personal...))
	assert.Zero(t, uploadedFiles(t, l.Server))
	for _, key := range l.RedisKeys(t, "*"+phone+"*") {
		life := l.Redis.PTTL(t.Context(), key).Val()
		receipt, daysCodes := strings.HasPrefix(key, "limit:use:") && life <= 30*time.Second, key == "limit:code-day:"+phone && life > 0
		assert.True(t, receipt || daysCodes, "Redis keeps %s", key)
	}
	for _, table := range []string{"tb_user_token", "tb_sign", "tb_blog_like", "tb_line_entry", "tb_reminder", "tb_shop_staff"} {
		assert.Zero(t, l.rows(fmt.Sprintf("%s WHERE user_id = %d", table, id)), table)
	}
	assert.Zero(t, l.rows("tb_follow"))
	secondLogin.Get("/user/me").Refused("unauthorized")

	assert.Equal(t, books, l.statement(l.today()).Data)
	assert.Equal(t, []string{"1"}, stands(line, friend))
	assert.EqualValues(t, 1, friend.Get("/blog/%d", liked).OK().Int("liked"))
	assert.Equal(t, "已注销用户", friend.Get("/user/%d", id).OK().Text("nickName"))
	setFollow(friend, id, true).Refused("not_found")
	ban(l.Server, id, nil).Refused("not_found")
	nameless := map[string]any{"id": float64(id), "nickName": "已注销用户", "phone": "****"}
	assert.Equal(t, nameless, l.shop.Owner.Get("/voucher-order/%s", redeemed).OK().At("buyer"))
	replayed := l.shop.Cashier.With("Idempotency-Key", "key-2").Post(M{"orderId": redeemed}, "/shop/%d/redeem", l.shop.ID).OK()
	assert.Equal(t, nameless, replayed.At("buyer"))
	assert.Equal(t, l.shop.Cashier.Get("/user/me").Text("nickName"), replayed.Text("redeemedBy"))
	assert.NotEmpty(t, l.traces(model.Phone(friend.Phone).Masked()), "the customer whom they served keeps their name")

	again := loginByCode(t, l.Server, phone)
	assert.NotEqual(t, id, accountID(again))
	assert.Zero(t, again.Get("/voucher-order/of/me").OK().Len(""))
}

func TestMoneyAndRolesBlockADeletionAndSayWhatToDo(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	unpaid, unused, refunding := l.order(voucher), l.pay(l.order(voucher)), l.order(voucher)
	l.notify("paid", refunding, "tx-1").OK()
	l.move(refunding, "refund").OK()
	l.shop.TopUp(l.buyer, 500)
	l.putStaff(l.shop, l.buyer, "owner", nil)
	l.Admin().Do(http.MethodDelete, nil, "/shop/%d/staff/%d", l.shop.ID, accountID(l.shop.Owner)).OK()
	newAdminID(l.Server, l.buyer)
	l.buyer.Do(http.MethodDelete, nil, "/site/admins/%d", accountID(l.Admin())).OK()

	refusal := deleteAccount(l.buyer.With("Accept-Language", "en")).Refused("cannot_delete")

	assert.Equal(t, map[string]any{
		"unused": booked(1), "unpaid": booked(1), "refunding": booked(1), "lastAdmin": true,
		"balances":    []any{map[string]any{"shopId": float64(l.shop.ID), "shopName": "Test shop", "amount": 500.0}},
		"soleOwnerOf": []any{map[string]any{"shopId": float64(l.shop.ID), "shopName": "Test shop"}},
	}, refusal.Data)
	assert.Contains(t, string(refusal.Body), "ask Test shop to pay back your balance of ¥5.00")
	l.settle()
	assert.Equal(t, "owner", l.buyer.Get("/user/me").OK().Text("roles.0.role"), "a refusal changes nothing")

	for _, untie := range []func(){
		func() { l.move(unpaid, "cancel").OK() },
		func() { l.counter("redeem", M{"code": l.code(unused)}).OK() },
		func() { l.notify("refunded", refunding, "refund-1").OK() },
		func() {
			l.buyer.With("Idempotency-Key", "back").Post(M{"phone": l.buyer.Phone, "amount": -500}, "/shop/%d/top-up", l.shop.ID).OK()
		},
		func() { l.buyer.Do(http.MethodPut, nil, "/site/admins/%d", accountID(l.Admin())).OK() },
		func() { l.putStaff(l.shop, l.shop.Owner, "owner", nil) },
	} {
		deleteAccount(l.buyer).Refused("cannot_delete")
		untie()
	}
	deleteAccount(l.buyer).OK()
	assert.Equal(t, 1, l.Admin().Get("/site/admins").OK().Len(""))
}

func TestTwoOwnersWhoLeaveAtOnceLeaveOne(t *testing.T) {
	l := startLife(t)
	l.putStaff(l.shop, l.buyer, "owner", nil)
	owners := []*Client{l.buyer, l.shop.Owner}

	replies := Together(2, func(i int) *Reply { return deleteAccount(owners[i]) })

	assert.NotEqual(t, replies[0].Success, replies[1].Success, "%v", replies)
	assert.EqualValues(t, 1, l.rows("tb_shop_staff WHERE role = 'owner'"))
}

func TestAClosedShopKeepsItsOnlyOwnerUntilTheAdminLetsThemGo(t *testing.T) {
	l := startLife(t)
	l.shop.TopUp(l.buyer, 500)
	l.shop.Owner.Post(nil, "/shop/%d/close", l.shop.ID).OK()

	assert.Equal(t, l.shop.ID, deleteAccount(l.shop.Owner).Refused("cannot_delete").Int("soleOwnerOf.0.shopId"))

	l.Admin().Do(http.MethodDelete, nil, "/shop/%d/staff/%d", l.shop.ID, accountID(l.shop.Owner)).OK()
	deleteAccount(l.shop.Owner).OK()
}

func TestSigningUpAgainBringsNoMoreCodesThanADayAllows(t *testing.T) {
	const phone = "13700000055"
	s := Start(t, withCodesInLog)
	for range 10 {
		deleteAccount(loginByCode(t, s, phone)).OK()
	}
	s.Anonymous().Post(nil, "/user/code?phone=%s", phone).Refused("rate_limited")
}

func TestRepeatingADeletionTellsThatItHappened(t *testing.T) {
	s := Start(t)
	leaver, loggedOut := s.User(), s.User()
	loggedOut.Post(nil, "/user/logout").OK()

	for _, reply := range append(Together(3, func(int) *Reply { return deleteAccount(leaver) }), deleteAccount(leaver)) {
		reply.OK()
	}

	leaver.Get("/user/me").Refused("unauthorized")
	deleteAccount(loggedOut).Refused("unauthorized")
}

func TestAPictureThatAShopShowsOutlivesItsUploader(t *testing.T) {
	l := startLife(t)
	l.putStaff(l.shop, l.buyer, "owner", nil)
	front := l.buyer.Upload(uploadPNG).OK().Text("")
	l.buyer.Do(http.MethodPut, M{"id": l.shop.ID, "images": "/imgs" + front}, "/shop").OK()

	deleteAccount(l.buyer).OK()

	assert.True(t, isServed(l.Server, front))
	assert.Zero(t, l.rows("tb_upload"))
}

func TestTheOutboxErasesWhatARequestLeftOrWhatSlippedIn(t *testing.T) {
	l := startLife(t)
	id, late := accountID(l.buyer), l.User()
	sale := l.shop.Sale(1)
	deleteAccount(l.buyer).OK()
	l.Restart()
	late = late.On(l.Server)

	// These stand for requests that were let in before the deletion, and commit after it.
	order := late.Buy(sale).OK().Text("")
	l.Exec(t, "UPDATE tb_voucher_order SET user_id = ? WHERE shop_id = ?", id, l.shop.ID)
	l.Exec(t, "UPDATE tb_blog SET user_id = ? WHERE id = ?", id, publishBlog(late, l.shop))
	l.Exec(t, "INSERT INTO tb_shop_staff (shop_id, user_id, role) VALUES (?, ?, 'cashier')", l.shop.ID, id)
	l.Clock.Advance(time.Minute)
	l.AwaitOutbox()

	assert.Equal(t, isCancelled, l.status(order))
	assert.EqualValues(t, 1, l.Stock(sale))
	assert.Zero(t, l.rows("tb_blog"))
	assert.EqualValues(t, 2, l.rows("tb_shop_staff"))

	l.Exec(t, "UPDATE tb_blog SET user_id = ? WHERE id = ?", id, publishBlog(late, l.shop))
	l.settle()
	assert.Zero(t, l.rows("tb_blog"))
}

func TestMoneyThatReachesADeletedUserCanStillGoBack(t *testing.T) {
	l := startLife(t)
	id, voucher := accountID(l.buyer), l.shop.Ordinary()
	cancelled, redeemed := l.order(voucher), l.pay(l.order(voucher))
	l.move(cancelled, "cancel").OK()
	l.counter("redeem", M{"code": l.code(redeemed)}).OK()
	deleteAccount(l.buyer).OK()

	l.notify("paid", cancelled, "late").OK()
	l.counter("redeem/undo", M{"orderId": redeemed}).OK()
	l.settle()

	assert.Equal(t, []any{"late"}, l.owed().Each("", "transactionId"))
	assert.Equal(t, isPaid, l.status(redeemed))
	l.shop.Owner.Post(nil, "/voucher-order/%s/refund", redeemed).OK()
	owner := l.shop.Owner.With("Idempotency-Key", "back")
	owner.Post(M{"phone": l.buyer.Phone, "amount": 100}, "/shop/%d/top-up", l.shop.ID).Refused("not_found")
	assert.Zero(t, owner.Post(M{"userId": id, "amount": -Price}, "/shop/%d/top-up", l.shop.ID).OK().Int("balance"))
}

func TestAMessageThatWasQueuedForADeletedUserIsDropped(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	inbox.status.Store(http.StatusBadGateway)
	remind(l.buyer, l.comingSale(10*time.Minute)).OK()
	l.Clock.Advance(6 * time.Minute)
	l.awaitFailed(1, 1)
	inbox.take()

	deleteAccount(l.buyer).OK()
	l.Clock.Advance(time.Minute)
	l.AwaitOutbox()

	assert.Empty(t, inbox.take())
	assert.Zero(t, l.rows("tb_outbox WHERE kind = 'message_reminder'"))
}
