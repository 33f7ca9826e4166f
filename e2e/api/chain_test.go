package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// atCounter has a branch's cashier call redeem, redeem/preview or redeem/undo.
func atCounter(branch *Shop, route string, body M) *Reply {
	return branch.Cashier.Post(body, "/shop/%d/%s", branch.ID, route)
}

func TestOnlyTheAdminJoinsShopsIntoAChainOfOneLevel(t *testing.T) {
	l := startLife(t)
	head, branch, other := l.shop, l.shop.NewBranch("East"), l.NewShop()
	setHead := func(who *Client, shop *Shop, headID any) *Reply {
		return who.Do(http.MethodPut, M{"id": shop.ID, "headId": headID}, "/shop")
	}
	joiner := l.NewShop()
	earlier := joiner.Ordinary(M{"allBranches": true})
	setHead(other.Owner, other, head.ID).Refused("forbidden")
	setHead(branch.Owner, branch, nil).Refused("forbidden")
	setHead(branch.Owner, branch, head.ID).OK() // sending back what was read
	for _, headID := range []int64{other.ID, branch.ID, 9999, -1} {
		setHead(l.Admin(), other, headID).Invalid("headId")
	}
	setHead(l.Admin(), head, other.ID).Invalid("headId")
	created := l.Admin().Post(M{"name": "West", "typeId": 1, "address": "2 Test Road", "headId": head.ID}, "/shop").OK().Int("")
	l.Admin().Post(M{"name": "Deep", "typeId": 1, "address": "3 Test Road", "headId": created}, "/shop").Invalid("headId")
	assert.Equal(t, []any{"East", "West"}, l.Anonymous().Get("/shop/%d/branches", head.ID).Each("", "name"))
	branch.Owner.Post(branch.SaleBody(1, M{"allBranches": true}), "/voucher/seckill").Invalid("allBranches")

	setHead(l.Admin(), joiner, head.ID).OK()
	joiner.Owner.Do(http.MethodPatch, M{"allBranches": true, "title": "As it was read"}, "/voucher/%d", earlier).OK()

	for range 197 {
		l.Exec(t, "INSERT INTO tb_shop (name, type_id, address, head_id, create_time, update_time) VALUES ('x', 1, 'x', ?, ?, ?)", head.ID, l.Clock.Now().UTC(), l.Clock.Now().UTC())
	}
	assert.Contains(t, setHead(l.Admin(), other, head.ID).Invalid("headId").ErrorMsg, "200")
}

func TestHeadsOwnerManagesEveryBranchAndABranchsStaffOnlyTheirOwn(t *testing.T) {
	l := startLife(t)
	head, east, west := l.shop, l.shop.NewBranch("East"), l.shop.NewBranch("West")
	sale := head.Sale(1, M{"allBranches": true})
	id := l.win(sale)
	east.Owner.Do(http.MethodPut, M{"phone": head.Owner.Phone, "role": "cashier"}, "/shop/%d/staff", east.ID).OK()

	roles := head.Owner.Get("/user/me").OK()
	assert.Equal(t, []any{"Test shop", "East", "West"}, roles.Each("roles", "shopName"))
	assert.Equal(t, []any{"owner", "owner", "owner"}, roles.Each("roles", "role"))
	assert.Equal(t, []any{nil, float64(head.ID), float64(head.ID)}, roles.Each("roles", "headId"))
	head.Owner.Post(east.SaleBody(1), "/voucher/seckill").OK()
	head.Owner.Do(http.MethodDelete, nil, "/shop/%d/staff/%d", west.ID, accountID(west.Owner)).OK()

	head.Cashier.Get("/shop/%d/redemptions", east.ID).Refused("forbidden")
	for _, staff := range []*Client{east.Owner, east.Cashier} {
		assert.Equal(t, 1, staff.Get("/user/me").Len("roles"))
		for _, shop := range []*Shop{head, west} {
			staff.Get("/shop/%d/redemptions", shop.ID).Refused("forbidden")
		}
		staff.Get("/voucher/%d/progress", sale).Refused("forbidden")
		staff.Get("/voucher-order/%s", id).Refused("not_found")
	}

	l.Admin().Do(http.MethodPut, M{"id": west.ID, "headId": 0}, "/shop").OK()
	head.Owner.Get("/shop/%d/staff", west.ID).Refused("forbidden")
	atCounter(west, "redeem/preview", M{"code": l.code(id)}).Refused("not_found")
}

func TestBranchListsAndRedeemsOnlyWhatIsForAllBranches(t *testing.T) {
	l := startLife(t)
	east := l.shop.NewBranch("East")
	shared, own, headOnly := l.shop.Ordinary(M{"allBranches": true}), east.Ordinary(), l.shop.Ordinary()
	listed := func() []any { return l.Anonymous().Get("/voucher/list/%d", east.ID).Each("", "id") }
	assert.Equal(t, []any{float64(shared), float64(own)}, listed())
	ofChain, ofBranch, ofHead := l.order(shared), l.order(own), l.order(headOnly)

	l.edit(shared, M{"allBranches": false}).OK()
	assert.Equal(t, []any{float64(own)}, listed())
	assert.ElementsMatch(t, []any{ofChain, ofBranch}, atCounter(east, "redeem/preview", M{"phone": l.buyer.Phone}).Each("", "id"))
	assert.Contains(t, atCounter(east, "redeem", M{"code": l.code(ofHead), "collected": true}).Refused("not_found").ErrorMsg, "总店")
	l.counter("redeem/preview", M{"code": l.code(ofBranch)}).Refused("not_found")
	for _, id := range []string{ofChain, ofBranch} {
		l.Clock.Advance(time.Second)
		atCounter(east, "redeem", M{"code": l.code(id), "collected": true}).OK()
	}

	assert.Equal(t, []any{ofBranch, ofChain}, east.Cashier.Get("/shop/%d/redemptions", east.ID).Each("", "id"))
	assert.Equal(t, []any{nil, "East"}, l.view(ofChain).Each("events", "branchName"))
	assert.Equal(t, []any{nil, nil}, l.view(ofBranch).Each("events", "branchName"))
}

func TestRedemptionIsUndoneOnlyAtItsOwnCounterOrByTheHeadsOwner(t *testing.T) {
	l := startLife(t)
	head, east, west := l.shop, l.shop.NewBranch("East"), l.shop.NewBranch("West")
	code := M{"code": l.code(l.pay(l.order(head.Ordinary(M{"allBranches": true}))))}
	undoable := func(shop *Shop) int { return shop.Cashier.Get("/shop/%d/redemptions", shop.ID).Len("") }

	atCounter(east, "redeem", code).OK()
	atCounter(east, "redeem/undo", code).OK()
	assert.NotNil(t, atCounter(west, "redeem", code).OK().At("undoUntil"))

	assert.Equal(t, []int{0, 0, 1}, []int{undoable(head), undoable(east), undoable(west)})
	for _, elsewhere := range []*Shop{head, east} {
		ticket := atCounter(elsewhere, "redeem/preview", code).OK()
		assert.Equal(t, []any{"West", nil}, []any{ticket.At("redeemedAt"), ticket.At("undoUntil")})
		atCounter(elsewhere, "redeem", code).Refused("wrong_state")
		atCounter(elsewhere, "redeem/undo", code).Refused("wrong_state")
	}
	east.Owner.Post(code, "/shop/%d/redeem/undo", east.ID).Refused("wrong_state")
	head.Owner.Post(code, "/shop/%d/redeem/undo", head.ID).OK()
	assert.Equal(t, 1, l.statement(l.today()).Len("0.redeemedAt"), "it was taken off West")
}

func TestKeyAtABranchIsThatBranchsOwnAndCanBeClosed(t *testing.T) {
	l := startLife(t)
	shops := []*Shop{l.shop, l.shop.NewBranch("East"), l.shop.NewBranch("West")}
	voucher := l.shop.Ordinary(M{"allBranches": true})
	redeem := func(key string, at *Shop, id string) *Reply {
		return l.shop.Owner.With("Idempotency-Key", key).Post(M{"orderId": id, "collected": true}, "/shop/%d/redeem", at.ID)
	}
	closeKey := func(key string, at *Shop) *Reply {
		return l.shop.Owner.With("Idempotency-Key", key).Post(M{"action": "redeem", "shopId": at.ID}, "/attempts/close").OK()
	}
	for _, shop := range shops {
		id := l.order(voucher)
		first := redeem("receipt-1", shop, id).OK()
		assert.Equal(t, first.Data, redeem("receipt-1", shop, id).OK().Data)
		assert.Equal(t, M{"done": true, "result": first.Data}, closeKey("receipt-1", shop).Data)

		assert.Equal(t, M{"done": false}, closeKey("receipt-2", shop).Data)
		redeem("receipt-2", shop, l.order(voucher)).Invalid("Idempotency-Key")
	}
}

func TestStatementAndItsCSVSplitRedemptionsByBranch(t *testing.T) {
	l := startOnFriday(t)
	assert.Nil(t, l.statement(l.today()).At("0.redeemedAt"), "it is no chain yet")
	head, east, west := l.shop, l.shop.NewBranch("East"), l.shop.NewBranch(`=West, "2"`)
	voucher := head.Ordinary(M{"allBranches": true})
	var last M
	l.setClock("2025-03-07 23:59")
	for _, shop := range []*Shop{head, east, east, west} {
		last = M{"orderId": l.order(voucher), "collected": true}
		atCounter(shop, "redeem", last).OK()
	}
	l.setClock("2025-03-08 00:01")
	atCounter(west, "redeem/undo", last).OK()
	l.Admin().Do(http.MethodPut, M{"id": west.ID, "headId": nil}, "/shop").OK()
	l.edit(voucher, M{"allBranches": false}).OK()
	part := func(shop *Shop, name string, n int) any {
		return M{"shopId": float64(shop.ID), "shopName": name, "count": float64(n), "amount": float64(n * Price)}
	}
	const days = "/shop/%d/statement?from=2025-03-07&to=2025-03-08"
	want := []any{
		[]any{part(head, "Test shop", 1), part(east, "East", 2), part(west, `=West, "2"`, 1)},
		[]any{part(head, "Test shop", 0), part(west, `=West, "2"`, -1)},
	}

	assert.Equal(t, want, head.Owner.Get(days, head.ID).Each("", "redeemedAt"))
	l.Clock.Advance(48 * time.Hour)
	require.NoError(t, l.App.Summarizer.SummarizeAll(t.Context()))
	assert.EqualValues(t, 2, l.rows("tb_span"))
	assert.Equal(t, want, head.Owner.Get(days, head.ID).Each("", "redeemedAt"), "from the summary")
	assert.Equal(t, booked(0), east.Owner.Get(days, east.ID).At("0.redeemed"), "the money is the head's")

	sheet := l.sheet(head.Owner.With("Accept-Language", "en").Get(days+"&format=csv", head.ID))
	assert.Equal(t, []string{fmt.Sprintf("Redeemed at East #%d (yuan)", east.ID), fmt.Sprintf(`Redeemed at =West, "2" #%d`, west.ID)}, sheet[0][25:27])
	assert.Equal(t, [][]string{{"1", "80.00", "2", "160.00", "1", "80.00"}, {"0", "0.00", "0", "0.00", "-1", "-80.00"}}, [][]string{sheet[1][22:], sheet[2][22:]})
}
