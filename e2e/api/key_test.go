package api_test

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// apiKey is a program that has a shop's key.
type apiKey struct {
	*Client
	id   int64
	shop *Shop
}

// newKey has the shop's owner make a key.
func (l *life) newKey(shop *Shop, scopes ...string) apiKey {
	l.t.Helper()
	return l.keyFrom(shop, M{"name": rand.Text(), "scopes": scopes})
}

func (l *life) keyFrom(shop *Shop, body M) apiKey {
	l.t.Helper()
	made := shop.Owner.Post(body, "/shop/%d/keys", shop.ID).OK()
	return apiKey{l.WithToken(made.Text("key")), made.Int("id"), shop}
}

// at posts to a route of the key's shop.
func (k apiKey) at(route string, body M) *Reply {
	return k.With("Idempotency-Key", rand.Text()).Post(body, "/shop/%d/%s", k.shop.ID, route)
}

func (k apiKey) revoke() *Reply {
	return k.shop.Owner.Do(http.MethodDelete, nil, "/shop/%d/keys/%d", k.shop.ID, k.id)
}

func TestKeyIsShownOnceAndKeptNowhere(t *testing.T) {
	l := startLife(t, func(c *config.Config) { c.Log.Level = slog.LevelDebug })
	made := l.shop.Owner.With("Idempotency-Key", "k").
		Post(M{"name": " 1 号收银机 ", "scopes": []string{"Read", "ｔｏｐ-up ", "read"}, "topUpLimit": 500}, "/shop/%d/keys", l.shop.ID).OK()
	secret := made.Text("key")
	require.Regexp(t, `^vk_[A-Z2-7]{26}$`, secret)
	key := apiKey{l.WithToken("Bearer " + secret), made.Int("id"), l.shop}
	key.Get("/shop/%d/orders", l.shop.ID).OK()

	assert.Equal(t, []any{M{
		"id": float64(key.id), "name": "1 号收银机", "scopes": []any{"top-up", "read"}, "topUpLimit": 500.0,
		"end": secret[len(secret)-4:], "createTime": l.today() + "T12:00:00+08:00",
	}}, l.shop.Owner.Get("/shop/%d/keys", l.shop.ID).OK().Data)

	key.revoke().OK()
	key.revoke().OK()
	assert.Zero(t, l.shop.Owner.Get("/shop/%d/keys", l.shop.ID).OK().Len(""))
	changes := l.shop.Owner.Get("/shop/%d/changes?subject=key&subjectId=%d", l.shop.ID, key.id).OK()
	assert.Equal(t, []any{"remove", "add"}, changes.Each("", "action"))
	assert.Equal(t, []any{"1 号收银机", "1 号收银机"}, changes.Each("", "name"))
	assert.Equal(t, []any{"end", "name", "scopes", "topUpLimit"}, changes.Each("1.fields", "field"))

	hidden := secret[len("vk_") : len(secret)-4]
	stored := strings.Join(l.everyRow(), "\n")
	require.Contains(t, stored, "1 号收银机")
	assert.NotContains(t, stored+l.Log.String(), hidden)
}

func TestBadKeyRequestNamesItsField(t *testing.T) {
	l := startLife(t)
	for body, field := range map[string]string{
		`{"scopes": ["read"]}`:                                            "name",
		`{"name": "　", "scopes": ["read"]}`:                               "name",
		`{"name": "` + strings.Repeat("长", 33) + `", "scopes": ["read"]}`: "name",
		`{"name": "a"}`:                                         "scopes",
		`{"name": "a", "scopes": []}`:                           "scopes",
		`{"name": "a", "scopes": "read"}`:                       "scopes",
		`{"name": "a", "scopes": ["read", "refund"]}`:           "scopes",
		`{"name": "a", "scopes": ["read"], "topUpLimit": 1}`:    "topUpLimit",
		`{"name": "a", "scopes": ["top-up"], "topUpLimit": -1}`: "topUpLimit",
	} {
		l.shop.Owner.Post(body, "/shop/%d/keys", l.shop.ID).Invalid(field)
	}
	assert.Zero(t, l.rows("tb_api_key"))

	rivals := l.newKey(l.NewShop(), "read")
	apiKey{id: rivals.id, shop: l.shop}.revoke().Refused("not_found")
	rivals.Get("/shop/%d/orders", rivals.shop.ID).OK()
}

func TestRepeatedRequestMakesNoSecondKey(t *testing.T) {
	l := startLife(t)
	till := M{"name": "Till", "scopes": []string{"redeem"}}
	create := func(int) *Reply {
		return l.shop.Owner.With("Accept-Language", "en").Post(till, "/shop/%d/keys", l.shop.ID)
	}
	assert.Equal(t, map[string]int{"ok": 1, "invalid": 3}, Tally(Together(4, create)))
	assert.Contains(t, create(0).Invalid("name").ErrorMsg, "if it was lost, revoke it")

	lost := apiKey{id: l.shop.Owner.Get("/shop/%d/keys", l.shop.ID).OK().Int("0.id"), shop: l.shop}
	lost.revoke().OK()
	assert.Greater(t, l.keyFrom(l.shop, till).id, lost.id)
}

func TestShopHasAtMostTwentyKeys(t *testing.T) {
	l := startLife(t)
	var last apiKey
	for range 18 {
		last = l.newKey(l.shop, "read")
	}
	assert.Equal(t, map[string]int{"ok": 2, "limit_reached": 2}, Tally(Together(4, func(i int) *Reply {
		return l.shop.Owner.Post(M{"name": fmt.Sprint(i), "scopes": []string{"read"}}, "/shop/%d/keys", l.shop.ID)
	})))
	last.revoke().OK()
	l.newKey(l.shop, "read")
}

func TestRevokedKeyStopsAtOnceOnEveryInstance(t *testing.T) {
	l := startLife(t)
	key, other := l.newKey(l.shop, "read"), l.Server
	if Stack() != "" {
		other = l.TwinWithoutRedis()
	}
	key.On(other).Get("/shop/%d/orders", l.shop.ID).OK()
	key.revoke().OK()
	key.On(other).Get("/shop/%d/orders", l.shop.ID).Refused("unauthorized")
}

func TestKeysAndTokensAreLookedUpApart(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(1)
	lookups := func(stage string) float64 { return l.Metric(`voucherd_batch_size_sum{stage="` + stage + `"}`) }
	l.win(sale)
	assert.Zero(t, lookups("api_key"))

	tokens := lookups("token_cache")
	for _, wrong := range []string{"vk_", "vk_" + rand.Text(), "vk_' OR ''='", "vk_" + strings.Repeat("长", 2000)} {
		l.WithToken(wrong).Buy(sale).Refused("unauthorized")
	}
	assert.Equal(t, []float64{4, tokens}, []float64{lookups("api_key"), lookups("token_cache")})
}

func TestKeyActsUnderItsNameAlsoOnceRevoked(t *testing.T) {
	l := startLife(t)
	key := l.keyFrom(l.shop, M{"name": "Till", "scopes": []string{"redeem", "top-up", "read"}, "topUpLimit": Price})
	topUp := key.at("top-up", M{"phone": l.buyer.Phone, "amount": Price}).OK()
	assert.Equal(t, -key.id, topUp.Int("cashier.id"))
	key.at("top-up", M{"phone": l.buyer.Phone, "amount": 1}).Refused("limit_reached")
	id := l.order(l.shop.Ordinary())
	l.move(id, "pay").OK()
	code := l.code(id)
	for _, path := range []string{"/voucher-order/" + id, fmt.Sprintf("/shop/%d/orders", l.shop.ID), fmt.Sprintf("/shop/%d/orders?format=csv", l.shop.ID)} {
		read := string(key.Get(path).Body)
		assert.Contains(t, read, id)
		assert.NotContains(t, read, code)
	}
	assert.Equal(t, "Till", key.at("redeem", M{"code": code}).OK().Text("redeemedBy"))

	key.revoke().OK()
	view := l.shop.Owner.Get("/voucher-order/%s", id).OK()
	assert.Equal(t, []any{"redeem", float64(-key.id), "Till"}, []any{view.At("events.2.move"), view.At("events.2.actorId"), view.At("events.2.actorName")})
}

func TestKeyHasNoneOfAnOwnersRights(t *testing.T) {
	l := startLife(t)
	key := l.newKey(l.shop, "redeem", "top-up", "read")
	id := l.pay(l.order(l.shop.Ordinary()))
	code := l.code(id)
	l.shop.TopUp(l.buyer, 1)

	key.at("top-up", M{"phone": l.buyer.Phone, "amount": -1}).Refused("forbidden")
	key.at("redeem", M{"code": code, "override": true}).Refused("forbidden")
	key.at("redeem", M{"orderId": id}).Invalid("code")
	key.at("redeem", M{"code": code}).OK()
	key.at("redeem/undo", M{"code": code, "reason": "a mistake", "refund": true}).Refused("forbidden")
	l.after(11 * time.Minute)
	key.at("redeem/undo", M{"code": code, "reason": "a mistake"}).Refused("wrong_state")
	assert.Equal(t, []int64{isRedeemed, 1}, []int64{l.status(id), l.balance()})
}

func TestAuditFindsAKeyThatActedAsAnOwner(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	id := l.pay(l.order(l.shop.Ordinary()))
	l.shop.Owner.Post(M{"code": l.code(id), "override": true}, "/shop/%d/redeem", l.shop.ID).OK()
	l.shop.TopUp(l.buyer, 1)
	l.shop.Owner.With("Idempotency-Key", "k").Post(M{"phone": l.buyer.Phone, "amount": -1}, "/shop/%d/top-up", l.shop.ID).OK()
	for _, table := range []string{"tb_order_event", "tb_balance_entry"} {
		l.Exec(t, "UPDATE "+table+" SET actor_id = -1 WHERE shop_id = ? AND actor_id = ?", l.shop.ID, accountID(l.shop.Owner))
	}
	findings, err := app.Audit(t.Context(), l.Config)
	require.NoError(t, err)
	require.Len(t, findings, 2)
	assert.Contains(t, findings[0], "an API key set the terms of order "+id+" aside")
	assert.Contains(t, findings[1], fmt.Sprintf("an API key took money off the balance of user %d", accountID(l.buyer)))
}

func TestKeyWorksAtItsOwnCounterOfAChain(t *testing.T) {
	l := startLife(t)
	branch := l.shop.NewBranch("Branch")
	atBranch, atHead := l.newKey(branch, "redeem", "read"), l.newKey(l.shop, "redeem", "read")
	anywhere, headOnly := l.pay(l.order(l.shop.Ordinary(M{"allBranches": true}))), l.pay(l.order(l.shop.Ordinary()))
	code := M{"code": l.code(anywhere)}

	atHead.Post(code, "/shop/%d/redeem", branch.ID).Refused("forbidden")
	atBranch.Post(code, "/shop/%d/redeem", l.shop.ID).Refused("forbidden")
	atBranch.at("redeem", M{"code": l.code(headOnly)}).Refused("not_found")
	atBranch.Get("/voucher-order/%s", anywhere).Refused("not_found")

	attempt := atBranch.With("Idempotency-Key", "lost")
	attempt.Post(code, "/shop/%d/redeem", branch.ID).OK()
	assert.Equal(t, branch.ID, l.view(anywhere).Int("events.2.branchId"))
	assert.Equal(t, anywhere, attempt.Post(M{"action": "redeem", "shopId": branch.ID}, "/attempts/close").OK().Text("result.id"))
	another := l.newKey(branch, "redeem").With("Idempotency-Key", "lost")
	assert.False(t, another.Post(M{"action": "redeem", "shopId": branch.ID}, "/attempts/close").OK().Bool("done"), "an attempt is its own key's")

	atHead.at("redeem/undo", code).Refused("wrong_state")
	atBranch.at("redeem/undo", code).OK()

	l.Admin().Do(http.MethodPut, M{"id": branch.ID, "headId": nil}, "/shop").OK()
	atBranch.at("redeem", code).Refused("not_found")
}
