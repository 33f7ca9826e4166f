package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// changesInWords spells each change as "subject action: field from>to, …".
func changesInWords(t *testing.T, reply *Reply) (lines []string) {
	t.Helper()
	var body struct {
		Data []struct {
			Subject, Action string
			Fields          []struct {
				Field    string
				From, To json.RawMessage
			}
		}
	}
	require.NoError(t, json.Unmarshal(reply.OK().Body, &body))
	for _, c := range body.Data {
		var fields []string
		for _, f := range c.Fields {
			fields = append(fields, fmt.Sprintf("%s %s>%s", f.Field, f.From, f.To))
		}
		lines = append(lines, c.Subject+" "+c.Action+": "+strings.Join(fields, ", "))
	}
	return lines
}

func TestTheLogSaysWhoChangedAPriceAndFromWhat(t *testing.T) {
	l := startLife(t)
	owner, sale := l.shop.Owner, l.shop.Sale(10, M{"title": "Tea"})
	owner.Do(http.MethodPut, M{"phone": owner.Phone, "role": "owner", "name": "老王"}, "/shop/%d/staff", l.shop.ID).OK()
	l.win(sale)
	l.Clock.Advance(time.Minute)
	useBy := l.Clock.Now().AddDate(0, 1, 0).In(l.Config.Zone)
	edit := M{"payValue": 5900, "useBy": useBy.UTC()}
	owner.Do(http.MethodPatch, edit, "/voucher/%d", sale).OK()
	edit["useBy"] = useBy
	owner.Do(http.MethodPatch, edit, "/voucher/%d", sale).OK() // changes nothing
	owner.Do(http.MethodPatch, M{"payValue": 1, "title": ""}, "/voucher/%d", sale).Invalid("title")
	for range 2 {
		owner.With("Idempotency-Key", "k").Post(M{"delta": 5}, "/voucher/%d/stock", sale).OK()
	}

	log := owner.Get("/shop/%d/changes?subject=voucher&subjectId=%d", l.shop.ID, sale)
	lines := changesInWords(t, log)
	require.Len(t, lines, 3)
	assert.Equal(t, "voucher restock: stock 9>14, total 10>15", lines[0])
	assert.Equal(t, fmt.Sprintf("voucher edit: payValue %d>5900, useBy >%q", Price, useBy.Format(time.RFC3339)), lines[1])
	assert.Contains(t, lines[2], `title >"Tea", total >10`)
	assert.Equal(t, accountID(owner), log.Int("1.actorId"))
	assert.Equal(t, "老王", log.Text("1.actorName"))
	assert.Equal(t, "Tea", log.Text("1.name"))
	assert.True(t, l.Clock.Now().Equal(log.Time("1.time")))
}

func TestEachSaleOfASeriesHasItsOwnChanges(t *testing.T) {
	l := startLife(t)
	first := l.shop.Sale(1, M{"title": "Tea", "repeat": M{"every": "day", "times": 2}})
	l.shop.Owner.Do(http.MethodPatch, M{"title": "Cake"}, "/voucher/%d/series", first).OK()
	log := l.shop.Owner.Get("/shop/%d/changes?subject=voucher", l.shop.ID).OK()
	assert.Equal(t, []any{"edit", "edit", "add", "add"}, log.Each("", "action"))
	assert.Equal(t, []any{"Cake", "Cake", "Tea", "Tea"}, log.Each("", "name"))
	assert.Equal(t, first, log.Int("1.subjectId"))
	assert.Greater(t, log.Int("0.subjectId"), first)
}

func TestTheLogFollowsAShopAndItsStaffWithoutSecretsOrPhones(t *testing.T) {
	l := startLife(t)
	const token = "202611BB0123456789abcdef0123456789abWXYZ"
	l.Clock.Advance(time.Minute)
	since := l.Clock.Now().UTC().Format(time.RFC3339)
	put := func(body M) *Reply { return l.shop.Owner.Do(http.MethodPut, body, "/shop/%d/staff", l.shop.ID) }
	l.Admin().Do(http.MethodPut, M{"id": l.shop.ID, "area": "West", "alipayAppAuthToken": token}, "/shop").OK()
	l.shop.Owner.Do(http.MethodPut, M{"id": l.shop.ID, "area": "East", "score": 50}, "/shop").Refused("forbidden")
	hired := put(M{"phone": "13700000009", "role": "cashier", "name": " 小李 ", "topUpLimit": "50000"}).OK().Int("")
	put(M{"phone": "13700000009", "role": "cashier"}).OK() // as a released client would: the name and the limit stay
	put(M{"phone": "13700000009", "role": "owner", "topUpLimit": 1}).Invalid("topUpLimit")
	put(M{"phone": "13700000009", "role": "owner", "name": strings.Repeat("名", 33)}).Invalid("name")
	put(M{"phone": "13700000009", "role": "owner"}).OK()
	l.shop.Owner.Do(http.MethodDelete, nil, "/shop/%d/staff/%d", l.shop.ID, hired).OK()

	log := l.shop.Owner.Get("/shop/%d/changes?from=%s", l.shop.ID, since)
	assert.Equal(t, []string{
		`staff remove: name >, role "owner">`,
		`staff edit: role "cashier">"owner", topUpLimit 50000>`,
		`staff add: name >, role >"cashier", topUpLimit >50000`,
		`shop edit: alipayAppAuthTokenEnd >"WXYZ", area >"West"`,
	}, changesInWords(t, log))
	assert.Equal(t, "小李", log.Text("0.name"), "a name outlasts the job")
	stored := strings.Join(l.rowsAsText("tb_change"), "\n")
	assert.NotContains(t, stored, token)
	assert.NotContains(t, stored, "小李")
	assert.NotContains(t, stored, "13700000009")
}

func TestTheSitesLogPagesThroughShopsAndVouchersInOrderOfTime(t *testing.T) {
	l := startLife(t)
	shops := []*Shop{l.shop, l.NewShop()}
	l.Clock.Advance(48 * time.Hour) // past the harness's making of admins, which goes by the real clock
	since := l.Clock.Now().UTC().Format(time.RFC3339)
	var want []any
	for i := range 7 {
		l.Clock.Advance(time.Second)
		name, shop := fmt.Sprint("Change ", i), shops[i%2]
		if want = append([]any{name}, want...); i%3 == 0 {
			shop.Owner.Do(http.MethodPut, M{"id": shop.ID, "name": name}, "/shop").OK()
		} else {
			shop.Ordinary(M{"title": name})
		}
	}
	var got []any
	for page := 1; page <= 4; page++ {
		reply := l.Admin().Get("/site/changes?from=%s&size=3&current=%d", since, page).OK()
		assert.Contains(t, string(reply.Body), `"total":7`)
		got = append(got, reply.Each("", "name")...)
	}
	assert.Equal(t, want, got)

	other := []any{"Change 5", "Change 3", "Change 1"}
	assert.Equal(t, other, l.Admin().Get("/site/changes?from=%s&shopId=%d", since, shops[1].ID).Each("", "name"))
	assert.Equal(t, other, l.Admin().Get("/site/changes?actorId=%d&from=%s", accountID(shops[1].Owner), since).Each("", "name"))
	assert.Equal(t, other, shops[1].Owner.Get("/shop/%d/changes?from=%s&shopId=%d", shops[1].ID, since, l.shop.ID).Each("", "name"))
	l.Admin().Get("/site/changes?subject=price").Invalid("subject")
	l.Admin().Get("/site/changes?current=1001").Invalid("current")
}

func TestAChangeThatCannotBeLoggedDoesNotHappen(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(5)
	// Each subject has a row already, so this key refuses its next.
	for _, table := range []string{"tb_change", "tb_voucher_change"} {
		l.Exec(t, "CREATE UNIQUE INDEX uk_planted_"+table+" ON "+table+" (shop_id, subject, subject_id)")
		if Stack() != "" { // its tables outlive the test
			defer l.Exec(t, "DROP INDEX uk_planted_"+table+" ON "+table)
		}
	}
	owner, before := l.shop.Owner, l.everyRow()
	owner.Do(http.MethodPatch, M{"payValue": 1}, "/voucher/%d", sale).Refused("internal")
	owner.Post(M{"delta": 1}, "/voucher/%d/stock", sale).Refused("internal")
	owner.Do(http.MethodPut, M{"id": l.shop.ID, "name": "Renamed"}, "/shop").Refused("internal")
	owner.Do(http.MethodPut, M{"phone": l.shop.Cashier.Phone, "role": "owner"}, "/shop/%d/staff", l.shop.ID).Refused("internal")
	assert.Equal(t, before, l.everyRow())
}
