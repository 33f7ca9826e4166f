package api_test

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func addShop(s *Server, name string, fields M) int64 {
	body := M{"name": name, "typeId": 1, "address": "1 Test Road"}
	maps.Copy(body, fields)
	return s.Admin().Post(body, "/shop").OK().Int("")
}

func TestOnlyAnAdminCreatesShops(t *testing.T) {
	s := Start(t)
	body := M{"name": "Noodles", "typeId": 1, "address": "1 Test Road"}
	assert.Equal(t, http.StatusUnauthorized, s.Anonymous().Post(body, "/shop").Status)
	assert.Equal(t, http.StatusForbidden, s.NewShop().Owner.Post(body, "/shop").Status)
	for _, field := range []string{"name", "typeId", "address"} {
		without := maps.Clone(body)
		delete(without, field)
		s.Admin().Post(without, "/shop").Invalid(field)
	}
	s.Admin().Post(M{"name": "Noodles", "typeId": 999, "address": "x"}, "/shop").Invalid("typeId")
	s.Admin().Post(M{"name": strings.Repeat("面", 129), "typeId": 1, "address": "x"}, "/shop").Invalid("name")
	assert.EqualValues(t, 1, s.Int(t, "SELECT COUNT(*) FROM tb_shop"))

	shop := s.Anonymous().Get("/shop/%d", s.Admin().Post(body, "/shop").OK().Int("")).OK()
	assert.Equal(t, []any{"Noodles", "", 0.0}, []any{shop.At("name"), shop.At("images"), shop.At("sold")})
	assert.Equal(t, "店铺不存在", s.Anonymous().Get("/shop/999999").Refused("not_found").ErrorMsg)
}

func TestAShopRepeatedUnderItsKeyIsCreatedOnce(t *testing.T) {
	s := Start(t)
	body := M{"name": "Noodles", "typeId": 1, "address": "1 Test Road", "x": 120.5}
	admin := s.Admin().With("Idempotency-Key", "k")
	create := func(changes M) *Reply {
		changed := maps.Clone(body)
		maps.Copy(changed, changes)
		return admin.Post(changed, "/shop")
	}
	create(M{"typeId": 999}).Invalid("typeId") // a refusal does not use the key up

	replies := Together(8, func(int) *Reply { return create(nil) })

	id := replies[0].OK().Int("")
	for _, reply := range append(replies, create(M{"name": " Noodles ", "x": "120.50", "area": ""})) {
		assert.Equal(t, id, reply.OK().Int(""))
	}
	for _, field := range []string{"name", "typeId", "images", "area", "address", "x", "y", "avgPrice", "sold", "comments", "score", "openHours"} {
		create(M{field: 2}).Invalid("Idempotency-Key")
	}
	assert.Equal(t, []int64{id}, Column[int64](t, s.SQL, "SELECT id FROM tb_shop"))

	other := s.User()
	s.Exec(t, "UPDATE tb_user SET is_admin = 1 WHERE phone = ?", other.Phone)
	other.With("Idempotency-Key", "k").Post(body, "/shop").OK()
	admin.With("Idempotency-Key", "K").Post(body, "/shop").OK()
	s.Admin().Post(body, "/shop").OK()
	assert.EqualValues(t, 4, s.Int(t, "SELECT COUNT(*) FROM tb_shop"))
}

func TestShopEditChangesOnlyWhatWasSent(t *testing.T) {
	s := Start(t)
	shop, rival := s.NewShop(), s.NewShop()
	put := func(who *Client, fields M) *Reply {
		fields["id"] = shop.ID
		return who.Do(http.MethodPut, fields, "/shop")
	}
	put(s.Admin(), M{"score": 47, "area": "大关", "avgPrice": 80, "x": 120.149192}).OK()
	read := s.Anonymous().Get("/shop/%d", shop.ID).OK()

	put(shop.Owner, read.Data.(M)).OK()
	put(shop.Owner, M{"name": " New name ", "avgPrice": 0, "area": ""}).OK()
	put(shop.Owner, M{"score": 50, "name": "Not stored"}).Refused("forbidden")
	put(shop.Owner, M{"name": " "}).Invalid("name")
	put(shop.Cashier, M{"name": "x"}).Refused("forbidden")
	put(rival.Owner, M{"name": "x"}).Refused("forbidden")
	shop.Owner.Do(http.MethodPut, M{"name": "x"}, "/shop").Invalid("id")

	now := s.Anonymous().Get("/shop/%d", shop.ID).OK()
	assert.Equal(t, []any{"New name", 0.0, "", 47.0, 120.149192, "1 Test Road"},
		[]any{now.At("name"), now.At("avgPrice"), now.At("area"), now.At("score"), now.At("x"), now.At("address")})
}

func TestShopSearchTakesItsTextLiterally(t *testing.T) {
	s := Start(t)
	for _, name := range []string{"100% Beef", "a_b", "axb", `back\slash`, "wow!", "🍜 面馆", "🍕 披萨", "it's"} {
		addShop(s, name, nil)
	}
	for text, want := range map[string][]any{
		"%": {"100% Beef"}, "_": {"a_b"}, `\`: {`back\slash`}, "!": {"wow!"}, "🍜": {"🍜 面馆"}, "'": {"it's"},
		"beef": {"100% Beef"}, "披": {"🍕 披萨"}, "nowhere": {}, "?": {},
	} {
		assert.Equal(t, want, s.Anonymous().Get("/shop/of/name?name=%s", url.QueryEscape(text)).OK().Each("", "name"), text)
	}
	assert.Equal(t, 1, s.Anonymous().Get("/shop/of/name?name=++beef++").Len(""))
	assert.Equal(t, 8, s.Anonymous().Get("/shop/of/name?name=").Len(""))
	assert.Equal(t, []any{`back\slash`, "wow!", "🍜 面馆"}, s.Anonymous().Get("/shop/of/name?current=2&size=3").Each("", "name"))
	s.Anonymous().Get("/shop/of/name?name=%s", "%ff").Invalid("name")
	s.Anonymous().Get("/shop/of/name?current=two").Invalid("current")
}

func TestNearbyShopsAreWithinFiveKilometresNearestFirst(t *testing.T) {
	s := Start(t)
	// At latitude 30, a hundredth of a degree is 1,112 m northward and 963 m eastward.
	addShop(s, "east 4.8", M{"x": 120.05, "y": 30, "score": 50, "comments": 1})
	addShop(s, "north 1.1", M{"x": 120, "y": 30.01, "score": 10, "comments": 2})
	addShop(s, "west 1.0", M{"x": 119.99, "y": 30, "score": 30, "comments": 3})
	addShop(s, "corner 5.9", M{"x": 120.04, "y": 30.04, "score": 40, "comments": 9})
	addShop(s, "other type", M{"x": 120, "y": 30, "typeId": 2})
	find := func(query string) *Reply { return s.Anonymous().Get("/shop/of/type?typeId=1&%s", query) }

	near := find("x=120&y=30&sortBy=").OK()
	assert.Equal(t, []any{"west 1.0", "north 1.1", "east 4.8"}, near.Each("", "name"))
	assert.InDeltaSlice(t, []any{963.0, 1112.0, 4815.0}, near.Each("", "distance"), 1)
	assert.Equal(t, []any{"east 4.8", "west 1.0", "north 1.1"}, find("x=120&y=30&sortBy=score").Each("", "name"))
	assert.Equal(t, []any{"east 4.8"}, find("x=120&y=30&current=2&size=2").Each("", "name"))
	assert.Equal(t, []any{"corner 5.9", "west 1.0", "north 1.1", "east 4.8"}, find("sortBy=comments").Each("", "name"))
	assert.Nil(t, find("").At("0.distance"))
	find("sortBy=name").Invalid("sortBy")
	find("x=120&y=91").Invalid("y")
	find("x=NaN&y=30").Invalid("x")
}

func TestOwnerManagesStaffAndRolesApplyAtOnce(t *testing.T) {
	s := Start(t)
	shop, rival := s.NewShop(), s.NewShop()
	put := func(who *Client, phone, role string) *Reply {
		return who.Do(http.MethodPut, M{"phone": phone, "role": role}, "/shop/%d/staff", shop.ID)
	}
	remove := func(who, member *Client) *Reply {
		return who.Do(http.MethodDelete, nil, "/shop/%d/staff/%d", shop.ID, member.Get("/user/me").Int("id"))
	}
	put(shop.Cashier, shop.Cashier.Phone, "owner").Refused("forbidden")
	put(rival.Owner, rival.Owner.Phone, "owner").Refused("forbidden")
	put(shop.Owner, "13700000001", "admin").Invalid("role")
	put(shop.Owner, shop.Owner.Phone, "cashier").Invalid("role")
	remove(shop.Owner, shop.Owner).Invalid("role")
	remove(shop.Owner, rival.Cashier).Refused("not_found")
	put(shop.Owner, "+86 137 0000 0001", "cashier").OK()

	staff := shop.Owner.Get("/shop/%d/staff", shop.ID).OK()
	assert.Equal(t, []any{shop.Owner.Phone, shop.Cashier.Phone, "13700000001"}, staff.Each("", "phone"))
	assert.Equal(t, []any{"owner", "cashier", "cashier"}, staff.Each("", "role"))
	assert.Equal(t, []any{M{"shopId": float64(shop.ID), "shopName": "Test shop", "role": "cashier"}}, shop.Cashier.Get("/user/me").At("roles"))

	shop.Cashier.Get("/shop/%d/vouchers", shop.ID).OK()
	remove(shop.Owner, shop.Cashier).OK()
	shop.Cashier.Get("/shop/%d/vouchers", shop.ID).Refused("forbidden")
	remove(s.Admin(), shop.Owner).OK()
	s.Admin().Get("/shop/999999/staff").Refused("not_found")
}
