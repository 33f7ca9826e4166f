package contract_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// edit is an operation that changes the fields sent.
type edit struct {
	caller *Client
	target M        // says what is edited
	full   M        // gives each field that may be cleared a value
	read   func() M // shows those values
}

func edits(t *testing.T, s *Server) map[string]edit {
	admin, shop, branch, user := s.Admin(), s.NewShop(), s.NewShop(), s.User()
	sale, category := shop.Sale(1), admin.Post(M{"name": "Books", "sort": 99}, "/shop-type").OK().Int("")
	object := func(r *Reply) M { return r.OK().Data.(M) }
	last := func(r *Reply) M { return r.OK().Data.([]any)[r.Len("")-1].(M) }
	voucher := M{
		"subTitle": "S", "rules": "R", "payWithin": 60, "useBy": "2999-01-01", "useFrom": "2020-01-01", "limitPerBuyer": 2, "validDays": 9,
		"useHours": []M{{"from": "10:00", "to": "11:00"}}, "closedDates": []string{"2998-01-01"}, "allBranches": true, "maxCancels": 2, "waitlist": true,
	}
	return map[string]edit{
		"updateVoucher": {admin, M{"id": sale}, voucher, func() M { return object(admin.Get("/voucher/%d", sale)) }},
		"updateShop": {admin, M{"id": branch.ID},
			M{"images": "/imgs/a.png", "area": "A", "openHours": "9-5", "headId": shop.ID, "wechatSubMchId": "1900000109", "alipayAppAuthToken": "token-1234"},
			func() M {
				shown, accounts := object(admin.Get("/shop/%d", branch.ID)), object(admin.Get("/shop/%d/accounts", branch.ID))
				shown["wechatSubMchId"], shown["alipayAppAuthToken"] = accounts["wechatSubMchId"], accounts["alipayAppAuthTokenEnd"]
				return shown
			}},
		"putStaff": {admin, M{"id": shop.ID, "phone": user.Phone, "role": "cashier"}, M{"name": "N", "topUpLimit": 5},
			func() M { return last(admin.Get("/shop/%d/staff", shop.ID)) }},
		"updateShopType": {admin, M{"id": category}, M{"icon": "/types/a.png"}, func() M { return last(admin.Get("/shop-type/list")) }},
		"updateMe":       {user, nil, M{"icon": newPicture(t, user)}, func() M { return object(user.Get("/user/me")) }},
	}
}

func TestNullClearsExactlyTheNullableFields(t *testing.T) {
	for id, e := range edits(t, Start(t)) {
		blank := operationCalled(t, id).example(t).least().with(e.target)
		for name, field := range blank.jsonBody().Schema.Value.Properties {
			blank.with(e.full).send(e.caller).OK()
			if name == "payWithin" {
				blank.with(M{"waitlist": false}).send(e.caller).OK() // which needs it
			}
			before := e.read()[name]
			cleared := blank
			cleared.body = maps.Clone(blank.body)
			cleared.body[name] = nil
			require.Less(t, cleared.send(e.caller).Status, 500)
			assert.Equal(t, field.Value.Nullable, !assert.ObjectsAreEqual(before, e.read()[name]), "whether null clears %s of %s", name, id)
		}
	}
}

// A generated Go client would otherwise send null for what its caller left out.
func TestNullableFieldsAreLeftOutWhenUnset(t *testing.T) {
	for schemaName, schema := range Contract().Components.Schemas {
		for name, field := range schema.Value.Properties {
			assert.Equal(t, field.Value.Nullable, field.Value.Extensions["x-omitempty"] == true, "x-omitempty of %s.%s", schemaName, name)
		}
	}
}
