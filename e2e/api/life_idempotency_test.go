package api_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// topUp has a member of staff add to the buyer's balance under a key.
func (l *life) topUp(staff *Client, key string, amount any) *Reply {
	return l.topUpAs(staff, key, M{"phone": l.buyer.Phone, "amount": amount})
}

func TestTopUpIsCheckedAndOnlyAnOwnerCorrectsOne(t *testing.T) {
	l := startLife(t)
	cashier, owner := l.shop.Cashier, l.shop.Owner
	l.topUp(cashier, "", 100).Invalid("Idempotency-Key")
	l.topUp(cashier, strings.Repeat("k", 256), 100).Invalid("Idempotency-Key")
	for _, amount := range []any{nil, 0, 79.9, "ten", int64(1) << 62} {
		l.topUp(cashier, "k", amount).Invalid("amount")
	}
	for phone, code := range map[string]string{"13712345678": "not_found", "137": "invalid_phone"} {
		cashier.With("Idempotency-Key", "k").Post(M{"phone": phone, "amount": 1}, "/shop/%d/top-up", l.shop.ID).Refused(code)
	}
	assert.Zero(t, l.rows("tb_balance_entry")+l.rows("tb_idempotency"))

	cashierID := l.topUp(cashier, strings.Repeat("k", 255), 500).OK().Int("cashier.id")
	l.topUp(cashier, "k", -100).Refused("forbidden")
	l.topUp(owner, "k", -501).Refused("insufficient_balance")
	ownerID := l.topUp(owner, "k", -100).OK().Int("cashier.id") // the refusal did not use the key up

	assert.EqualValues(t, 400, l.balance())
	list := func(query string) *Reply { return owner.Get("/shop/%d/top-ups?%s", l.shop.ID, query).OK() }
	assert.Equal(t, []any{float64(ownerID), float64(cashierID)}, list("").Each("", "cashier.id"))
	assert.Equal(t, []any{500.0}, list("cashierId="+strconv.FormatInt(cashierID, 10)).Each("", "amount"))
	l.after(24 * time.Hour)
	assert.Zero(t, list("from="+l.today()).Len(""))
}

func TestAKeyReplaysItsFirstReplyAndRefusesAnotherBody(t *testing.T) {
	l := startLife(t)
	vouchers := []int64{l.shop.Ordinary(), l.shop.Ordinary()}
	codes := []string{l.code(l.order(vouchers[0])), l.code(l.order(vouchers[0]))}

	// One key serves them all, since it is scoped by user and route.
	for table, call := range map[string]func(body int) *Reply{
		"tb_balance_entry": func(i int) *Reply { return l.topUp(l.shop.Cashier, "k", 100+i) },
		"tb_voucher_order": func(i int) *Reply {
			return l.buyer.With("Idempotency-Key", "k").Post(M{"voucherId": vouchers[i]}, "/voucher-order")
		},
		"tb_voucher": func(i int) *Reply {
			return l.shop.Owner.With("Idempotency-Key", "k").Post(M{"shopId": l.shop.ID, "title": "Tea", "payValue": 1, "actualValue": 2,
				"stock": 5, "beginTime": "2080-11-11 10:00", "endTime": "2080-11-11 11:0" + strconv.Itoa(i)}, "/voucher/seckill")
		},
		"tb_order_event": func(i int) *Reply {
			return l.shop.Cashier.With("Idempotency-Key", "k").Post(M{"code": codes[i], "collected": true}, "/shop/%d/redeem", l.shop.ID)
		},
	} {
		before := l.rows(table)
		replies := Together(8, func(int) *Reply { return call(0) })
		l.after(time.Hour)
		l.EmptyRedis(t)
		for _, r := range append(replies, call(0)) {
			assert.Equal(t, string(replies[0].Body), string(r.OK().Body), table)
		}
		call(1).Invalid("Idempotency-Key")
		assert.Equal(t, before+1, l.rows(table), table)
	}
}

func TestARestockRepeatedUnderItsKeyCountsOnce(t *testing.T) {
	l := startLife(t)
	sale, other := l.shop.Sale(5), l.shop.Sale(5)
	restock := func(key string, voucher int64, delta int) *Reply {
		return l.shop.Owner.With("Idempotency-Key", key).Post(M{"delta": delta}, "/voucher/%d/stock", voucher)
	}

	replies := Together(8, func(int) *Reply { return restock("k", sale, -4) })

	for _, r := range replies {
		assert.Equal(t, string(replies[0].Body), string(r.OK().Body))
	}
	restock("k", sale, 4).Invalid("Idempotency-Key")
	restock("k", other, -4).Invalid("Idempotency-Key")
	assert.EqualValues(t, 11, restock("another", sale, 10).OK().Int("stock"))
}

func TestAKeyIsScopedByShopAndUser(t *testing.T) {
	l := startLife(t)
	elsewhere := *l
	elsewhere.shop = l.NewShop()

	l.topUp(l.Admin(), "k", 1).OK()
	l.topUp(l.Admin(), "k", "1").OK() // the same body, spelt otherwise
	l.topUp(l.Admin(), "K", 10).OK()
	l.topUp(l.shop.Owner, "k", 100).OK()
	elsewhere.topUp(l.Admin(), "k", 1000).OK()

	assert.Equal(t, []int64{111, 1000}, []int64{l.balance(), elsewhere.balance()})
}

func TestRacingRequestsAreEachAnswered(t *testing.T) {
	l := startLife(t)

	// Claims of one key that are rolled back deadlock each other; three stay within the retries.
	refused := Together(3, func(int) *Reply { return l.topUp(l.shop.Owner, "k", -1) })
	firsts := Together(8, func(i int) *Reply { return l.topUp(l.shop.Cashier, strconv.Itoa(i), 1) })

	assert.Equal(t, map[string]int{"insufficient_balance": 3}, Tally(refused))
	require.Equal(t, map[string]int{"ok": 8}, Tally(firsts))
	assert.EqualValues(t, 8, l.balance())
}

func TestAReplayedOrRefusedPublishLeavesNoRow(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	owner, body := shop.Owner.With("Idempotency-Key", "k"), shop.SaleBody(5)

	replies := Together(6, func(int) *Reply { return owner.Post(body, "/voucher/seckill") })
	id := owner.Post(body, "/voucher/seckill").OK().Int("")
	owner.Post(shop.SaleBody(6), "/voucher/seckill").Invalid("Idempotency-Key")

	assert.Equal(t, map[string]int{"ok": 6}, Tally(replies))
	assert.Equal(t, []int64{id}, Column[int64](t, s.SQL, "SELECT id FROM tb_voucher_shop"))
	s.User().Buy(id).OK()
}
