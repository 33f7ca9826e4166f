package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestAnAdminAddsEditsAndRemovesACategory(t *testing.T) {
	s := Start(t)
	admin, shop := s.Admin(), s.NewShop()
	names := func() []any { return s.Anonymous().Get("/shop-type/list").OK().Each("", "name") }
	seeded := names()

	adding := Together(4, func(int) *Reply { return admin.Post(M{"name": " 咖啡 "}, "/shop-type") })
	assert.Equal(t, 3, Tally(adding)["invalid"], "a double tap adds one")
	assert.Equal(t, append(seeded, "咖啡"), names())
	id := s.Anonymous().Get("/shop-type/list").Int("10.id")

	admin.Post(M{"icon": "/types/x.png"}, "/shop-type").Invalid("name")
	admin.Do(http.MethodPut, M{"name": "KTV"}, "/shop-type/%d", id).Invalid("name")
	admin.Do(http.MethodPut, M{"name": "茶饮", "sort": "０"}, "/shop-type/%d", id).OK()
	assert.Equal(t, append([]any{"茶饮"}, seeded...), names())

	setType := func(typeID int64) *Reply {
		return shop.Owner.Do(http.MethodPut, M{"id": shop.ID, "typeId": typeID}, "/shop")
	}
	setType(id).OK()
	admin.Do(http.MethodDelete, nil, "/shop-type/%d", id).Refused("invalid")
	setType(1).OK()
	admin.Do(http.MethodDelete, nil, "/shop-type/%d", id).OK()
	admin.Do(http.MethodDelete, nil, "/shop-type/%d", id).Refused("not_found")
	setType(id).Invalid("typeId")
	assert.Equal(t, seeded, names())

	assert.Equal(t, []string{
		`category remove: name "茶饮">, sort 0>`, `category edit: name "咖啡">"茶饮", sort 11>0`, `category add: name >"咖啡", sort >11`,
	}, changesInWords(t, admin.Get("/site/changes?subject=category")))
}
