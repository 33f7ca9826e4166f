package api_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// putStaff has the admin give a user a role at the shop, and any name or limit in badge.
func (l *life) putStaff(shop *Shop, member *Client, role string, badge M) {
	l.t.Helper()
	body := M{"phone": member.Phone, "role": role}
	maps.Copy(body, badge)
	l.Admin().Do(http.MethodPut, body, "/shop/%d/staff", shop.ID).OK()
}

func (l *life) topUpAs(staff *Client, key string, body M) *Reply {
	return staff.With("Idempotency-Key", key).Post(body, "/shop/%d/top-up", l.shop.ID)
}

func (l *life) topUpBy(staff *Client, fen int64) *Reply {
	return l.topUp(staff, rand.Text(), fen)
}

func TestACashiersTopUpsStopAtTheirLimitForTheDay(t *testing.T) {
	l := startLife(t)
	cashier, first := l.shop.Cashier.With("Accept-Language", "en"), M{"phone": l.buyer.Phone, "amount": 600}
	answer := l.topUpAs(cashier, "first", first).OK()
	l.putStaff(l.shop, cashier, "cashier", M{"topUpLimit": 1000})
	l.topUpBy(l.shop.Owner, 5000).OK()

	assert.Contains(t, string(l.topUpBy(cashier, 401).Refused("limit_reached").Body), "¥4.00 is left")
	l.topUpBy(cashier, 400).OK()
	assert.Equal(t, answer.At(""), l.topUpAs(cashier, "first", first).OK().At(""), "a repeat")

	l.topUpBy(l.shop.Owner, -600).OK()
	l.topUpBy(cashier, 1).Refused("limit_reached")
	l.putStaff(l.shop, cashier, "cashier", M{"topUpLimit": 0})
	assert.Contains(t, string(l.topUpBy(cashier, 1).Refused("limit_reached").Body), "¥0.00 is left")

	l.putStaff(l.shop, cashier, "cashier", M{"topUpLimit": 1000})
	l.after(12*time.Hour - time.Millisecond)
	late := M{"phone": l.buyer.Phone, "amount": 1000}
	l.topUpAs(cashier, "late", late).Refused("limit_reached")
	l.after(time.Millisecond)
	l.topUpAs(cashier, "late", late).OK()
	l.putStaff(l.shop, cashier, "cashier", M{"topUpLimit": nil})
	l.topUpBy(cashier, 1).OK()
	assert.EqualValues(t, 600+5000+400-600+1000+1, l.balance())
}

func TestRacingTopUpsKeepToTheLimit(t *testing.T) {
	l := startLife(t)
	l.putStaff(l.shop, l.shop.Cashier, "cashier", M{"topUpLimit": 550})
	tills, buyers := []*Client{l.shop.Cashier}, l.Users(24) // so that no balance's lock lines them up
	if Stack() != "" {
		tills = append(tills, l.shop.Cashier.On(l.Twin()))
	}

	replies := Together(len(buyers), func(i int) *Reply {
		for {
			if reply := l.topUpAs(tills[i%len(tills)], buyers[i].Phone, M{"phone": buyers[i].Phone, "amount": 100}); reply.Code != "busy" {
				return reply
			}
		}
	})

	assert.Equal(t, map[string]int{"ok": 5, "limit_reached": 19}, Tally(replies))
	assert.EqualValues(t, 500, l.Int(t, "SELECT SUM(amount) FROM tb_balance"))
}

func TestAClosedShopOnlyPaysBalancesBack(t *testing.T) {
	l := startLife(t)
	owner, first, buyerID := l.shop.Owner, M{"phone": l.buyer.Phone, "amount": 600}, accountID(l.buyer)
	l.topUpAs(owner, "first", first).OK()
	l.Exec(t, "UPDATE tb_shop SET close_time = "+SQLTime(l.Clock.Now())+" WHERE id = ?", l.shop.ID)

	l.topUpBy(owner, 1).Refused("shop_closed")
	l.topUpAs(owner, "first", first).OK()
	l.topUpBy(owner, -100).OK()

	l.topUpAs(l.shop.Cashier, "a", M{"userId": buyerID, "amount": -1}).Refused("forbidden")
	l.topUpAs(owner, "a", M{"userId": buyerID, "amount": 1}).Invalid("userId")
	l.topUpAs(owner, "a", M{"userId": accountID(l.User()), "amount": -1}).Refused("not_found")
	l.topUpAs(owner, "a", M{"userId": buyerID, "amount": -501}).Refused("insufficient_balance")
	for range 2 {
		l.topUpAs(owner, "a", M{"userId": buyerID, "amount": -200}).OK()
	}
	assert.EqualValues(t, 300, l.balance())
}

func TestAnOwnerSeesTheBalancesStillHeld(t *testing.T) {
	l := startLife(t)
	sumOf := func(r *Reply) any {
		var envelope M
		require.NoError(t, json.Unmarshal(r.Body, &envelope))
		return envelope["sum"]
	}
	l.pay(l.order(l.shop.Ordinary())) // which leaves a balance of 0
	l.NewShop().TopUp(l.buyer, 7)
	none := l.shop.Owner.Get("/shop/%d/balances", l.shop.ID).OK()
	assert.Equal(t, []any{[]any{}, 0, 0.0}, []any{none.At(""), none.Total, sumOf(none)})
	buyers := l.Users(3)
	for i, fen := range []int64{100, 300, 100} {
		l.shop.TopUp(buyers[i], fen)
	}
	richest := accountID(buyers[1])
	l.Exec(t, "UPDATE tb_user SET nick_name = '=1+1' WHERE id = ?", richest)

	page := l.shop.Owner.Get("/shop/%d/balances?size=2", l.shop.ID).OK()
	rows := l.sheet(l.shop.Owner.Get("/shop/%d/balances?size=2&format=csv", l.shop.ID))

	assert.Equal(t, []any{[]any{300.0, 100.0}, 3, 500.0}, []any{page.Each("", "amount"), page.Total, sumOf(page)})
	masked := "139****" + buyers[1].Phone[7:]
	assert.Equal(t, M{"id": float64(richest), "nickName": "=1+1", "phone": masked}, page.At("0.buyer"))
	require.Len(t, rows, 4)
	assert.Equal(t, []string{fmt.Sprint(richest), "'=1+1", masked, "3.00"}, rows[1])
}

func TestALongExportOfBalancesIsCompleteAndInOrder(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	const balances = 2100 // over a page
	var values, want, got []string
	for i := range balances {
		values = append(values, fmt.Sprintf("(%d, %d, %d)", l.shop.ID, 1_000_000+i, 100*(i+1)))
		want = append(want, fmt.Sprint(balances-i, ".00"))
	}
	l.Exec(t, "INSERT INTO tb_balance (shop_id, user_id, amount) VALUES "+strings.Join(values, ","))

	for _, row := range l.sheet(l.shop.Owner.Get("/shop/%d/balances?format=csv", l.shop.ID))[1:] {
		got = append(got, row[3])
	}

	assert.Equal(t, want, got)
}

func TestACashierWhoIsHiredAgainKeepsTheirNameAndLimit(t *testing.T) {
	l := startLife(t)
	cashier := l.shop.Cashier
	l.putStaff(l.shop, cashier, "cashier", M{"name": "小王", "topUpLimit": 100})
	l.shop.Owner.Do(http.MethodDelete, nil, "/shop/%d/staff/%d", l.shop.ID, accountID(cashier)).OK()
	l.putStaff(l.shop, cashier, "cashier", nil)

	l.topUpAs(cashier, "over", M{"phone": l.buyer.Phone, "amount": 101}).Refused("limit_reached")
	assert.Equal(t, "小王", l.topUpAs(cashier, "within", M{"phone": l.buyer.Phone, "amount": 100}).OK().Text("cashier.nickName"))
}
