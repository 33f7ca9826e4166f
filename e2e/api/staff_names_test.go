package api_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/pkg/seq"
)

func nickNameOf(c *Client) string { return c.Get("/user/me").OK().Text("nickName") }

// actorNames returns the last two cells of each row of one of the shop's exports.
func (l *life) actorNames(export string) (cells [][]string) {
	for _, row := range l.sheet(l.shop.Owner.With("Accept-Language", "en").Get("/shop/%d/%s?format=csv", l.shop.ID, export)) {
		cells = append(cells, []string{row[len(row)-4], row[len(row)-2]})
	}
	return cells
}

func TestStaffAppearUnderTheNameThatTheShopGaveThem(t *testing.T) {
	var tape Tape
	l := startLife(t, tape.Attach)
	l.putStaff(l.shop, l.shop.Cashier, "cashier", M{"name": "小王"})
	l.putStaff(l.NewShop(), l.shop.Cashier, "cashier", M{"name": "elsewhere"})
	l.buyer = l.shop.Cashier // who buys as anyone does
	id := l.pay(l.order(l.shop.Ordinary()))
	tape.Take()
	presented, nickName := M{"code": l.code(id)}, nickNameOf(l.buyer)
	assert.NotRegexp(t, "tb_shop_actor|FROM `tb_shop`", tape.Take(), "a look at a buyer's own moves asks nothing about staff")

	assert.Equal(t, "小王", l.counter("redeem", presented).OK().Text("redeemedBy"))
	assert.Equal(t, "小王", l.counter("redeem", presented).Refused("wrong_state").Text("by"))
	assert.Equal(t, "小王", l.counter("redeem/preview", presented).OK().Text("redeemedBy"))
	assert.Equal(t, "小王", l.shop.Owner.Get("/shop/%d/redemptions", l.shop.ID).OK().Text("0.redeemedBy"))
	assert.Equal(t, "小王", l.topUpBy(l.shop.Cashier, 1).OK().Text("cashier.nickName"))

	l.shop.Owner.Do(http.MethodDelete, nil, "/shop/%d/staff/%d", l.shop.ID, accountID(l.buyer)).OK()
	assert.Equal(t, []any{nickName, nickName, "小王"}, l.view(id).Each("events", "actorName"))
	if Stack() != "" { // on SQLite the tape stays empty
		assert.Regexp(t, "FROM `tb_shop`.*tb_shop_actor", tape.Take())
	}
	topUp := l.shop.Owner.Get("/shop/%d/top-ups", l.shop.ID).OK()
	assert.Equal(t, []string{nickName, "小王"}, []string{topUp.Text("0.buyer.nickName"), topUp.Text("0.cashier.nickName")})
}

func TestAChainsStaffAreNamedByTheirOwnShopOrElseItsHead(t *testing.T) {
	l := startLife(t)
	head, branch := l.shop, l.shop.NewBranch("Branch")
	l.putStaff(head, head.Owner, "owner", M{"name": "Boss"})
	l.putStaff(branch, branch.Cashier, "cashier", M{"name": "Till 2"})
	redeem := func(staff *Client, voucher int64) string {
		id := l.order(voucher)
		staff.Post(M{"orderId": id, "collected": true}, "/shop/%d/redeem", branch.ID).OK()
		return l.view(id).Text("events.1.actorName")
	}
	shared := head.Ordinary(M{"allBranches": true})

	assert.Equal(t, []string{"Till 2", "Boss", "Boss"}, []string{redeem(branch.Cashier, shared), redeem(head.Owner, shared), redeem(head.Owner, branch.Ordinary())})
	assert.Equal(t, [][]string{{"Till 2", ""}, {"Boss", ""}}, l.actorNames("orders")[1:])
	l.shop = branch
	assert.Equal(t, [][]string{{"Boss", ""}}, l.actorNames("orders")[1:])
}

func TestExportsNameWhoRedeemedAndWhoRefunded(t *testing.T) {
	l := startLife(t)
	owner, voucher := l.shop.Owner, l.shop.Ordinary()
	l.putStaff(l.shop, owner, "owner", M{"name": "=Boss"})
	l.putStaff(l.shop, l.shop.Cashier, "cashier", M{"name": "小王"})
	again, byOwner, byBuyer, byGateway := l.order(voucher), l.order(voucher), l.order(voucher), l.order(voucher)
	for _, id := range []string{again, byOwner, byBuyer, byGateway} {
		l.notify("paid", id, "T"+id).OK()
	}
	l.notify("paid", byOwner, "twice").OK()
	for _, id := range []string{again, byOwner} {
		l.counter("redeem", M{"code": l.code(id)}).OK()
		l.counter("redeem/undo", M{"orderId": id}).OK()
	}
	owner.Post(M{"code": l.code(again)}, "/shop/%d/redeem", l.shop.ID).OK()
	l.move(byBuyer, "refund").OK()
	l.markSent(l.Int(t, "SELECT id FROM tb_payment WHERE order_id = "+byBuyer)).OK()
	owner.Post(nil, "/voucher-order/%s/refund", byOwner).OK()
	l.notify("refunded", byGateway, "T"+byGateway).OK()

	buyer := nickNameOf(l.buyer)
	assert.Equal(t, [][]string{{"Redeemed by", "Refunded by"}, {"'=Boss", ""}, {"", "'=Boss"}, {"", buyer}, {"", ""}}, l.actorNames("orders"))
	assert.Equal(t, [][]string{{"Refunded by", "Marked sent by"}, {"", ""}, {"'=Boss", ""}, {buyer, "'=Boss"}, {"", ""}, {"", ""}}, l.actorNames("payments"))
	ids := seq.Map(l.sheet(owner.Get("/shop/%d/orders?format=csv", l.shop.ID)), func(row []string) string { return row[len(row)-3] + "," + row[len(row)-1] })
	boss, buyerID := fmt.Sprint(accountID(owner)), fmt.Sprint(accountID(l.buyer))
	assert.Equal(t, []string{"核销人编号,退款人编号", boss + ",", "," + boss, "," + buyerID, ","}, ids)
}
