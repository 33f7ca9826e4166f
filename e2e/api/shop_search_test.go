package api_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func findShops(s *Server, text, paging string) []any {
	return s.Anonymous().Get("/shop/of/name?name=%s&%s", url.QueryEscape(text), paging).OK().Each("", "name")
}

func TestShopSearchIgnoresCaseWidthAndAccents(t *testing.T) {
	s := Start(t)
	longest := strings.Repeat("ﷺ", 128)
	for _, name := range []string{"茶馆（湖滨店）", "面馆(西湖店)", "Côtes", "Cotes", "ＫＴＶ 100％", "ПЕЛЬМЕНИ", "a_b!", `a\b`, longest} {
		addShop(s, name, nil)
	}
	for text, want := range map[string][]any{
		"茶馆(湖滨店)": {"茶馆（湖滨店）"}, "（西湖": {"面馆(西湖店)"}, "Cotes": {"Côtes", "Cotes"}, "CO\u0302TES": {"Côtes", "Cotes"},
		"ktv": {"ＫＴＶ 100％"}, "%": {"ＫＴＶ 100％"}, "＿": {"a_b!"}, "！": {"a_b!"}, `\`: {`a\b`}, "пельмени": {"ПЕЛЬМЕНИ"},
		longest: {longest}, "Cotex": {}, "\u0301": {},
	} {
		assert.Equal(t, want, findShops(s, text, ""), text)
	}
}

func TestShopSearchFollowsChangesAmongManyShops(t *testing.T) {
	s := Start(t)
	const shops = 8500 // more than one read
	rows := make([]string, shops)
	for i := range rows {
		name := "Bar"
		if i%2100 == 0 {
			name = "Café"
		}
		rows[i] = fmt.Sprintf("('%s %d', 1, '1 Test Road', '2022-01-01 00:00:00', '2022-01-01 00:00:00')", name, i)
	}
	s.AwaitMetric(`voucherd_job_seconds_count{name="read_shop_names"}`, 1)
	s.Exec(t, "INSERT INTO tb_shop (name, type_id, address, create_time, update_time) VALUES "+strings.Join(rows, ","))
	rename := func(from, to string) {
		s.Admin().Do(http.MethodPut, M{"id": s.Int(t, "SELECT id FROM tb_shop WHERE name = ?", from), "name": to}, "/shop").OK()
	}
	assert.Equal(t, []any{"Café 0", "Café 2100", "Café 4200", "Café 6300", "Café 8400"}, findShops(s, "cafe", ""))

	rename("Café 2100", "Bar 2100")
	rename("Bar 1", "Café 1")
	addShop(s, "New café", nil)
	s.Clock.Advance(time.Hour)

	for i, want := range [][]any{{"Café 0", "Café 1", "Café 4200", "Café 6300"}, {"Café 8400", "New café"}, {}} {
		assert.Equal(t, want, findShops(s, "cafe", fmt.Sprintf("size=4&current=%d", i+1)))
	}
	s.Clock.Advance(-5 * time.Second) // as on an instance whose clock is behind
	rename("Bar 2", "Crêpes")
	assert.Equal(t, []any{"Crêpes"}, findShops(s, "crepes", ""))
}
