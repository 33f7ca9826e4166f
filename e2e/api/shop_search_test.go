package api_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func findShops(s *Server, text, paging string) []any {
	return s.Anonymous().Get("/shop/of/name?name=%s&%s", url.QueryEscape(text), paging).OK().Each("", "name")
}

// foldNames has the background job run, as it does at a start.
func foldNames(s *Server) {
	s.Restart()
	s.AwaitMetric(`voucherd_job_seconds_count{name="fold_shop_names"}`, 1)
}

func TestShopSearchIgnoresCaseWidthAndAccents(t *testing.T) {
	s := Start(t)
	longest := strings.Repeat("ﷺ", 128)
	for _, name := range []string{"茶馆（湖滨店）", "面馆(西湖店)", "Côtes", "Cotes", "ＫＴＶ 100％", "ПЕЛЬМЕНИ", "a_b!", `a\b`, longest} {
		addShop(s, name, nil)
	}
	check := func() {
		for text, want := range map[string][]any{
			"茶馆(湖滨店)": {"茶馆（湖滨店）"}, "（西湖": {"面馆(西湖店)"}, "Cotes": {"Côtes", "Cotes"}, "CO\u0302TES": {"Côtes", "Cotes"},
			"ktv": {"ＫＴＶ 100％"}, "%": {"ＫＴＶ 100％"}, "＿": {"a_b!"}, "！": {"a_b!"}, `\`: {`a\b`}, "пельмени": {"ПЕЛЬМЕНИ"},
			longest: {longest}, "Cotex": {},
		} {
			assert.Equal(t, want, findShops(s, text, ""), text)
		}
	}

	check()
	foldNames(s)
	assert.EqualValues(t, 9, s.Int(t, "SELECT COUNT(*) FROM tb_folded_name"))
	check()
}

func TestShopSearchPagesThroughFoldedNewAndRenamedShopsAlike(t *testing.T) {
	s := Start(t)
	var ids []int64
	add := func(from, to int) {
		for i := from; i < to; i++ {
			ids = append(ids, addShop(s, fmt.Sprintf("%s %d", []string{"Café", "Bar", "Bar"}[i%3], i), nil))
		}
	}
	add(0, 9)
	foldNames(s)
	add(9, 21)
	s.Admin().Do(http.MethodPut, M{"id": ids[3], "name": "Bar 3"}, "/shop").OK()
	s.Exec(t, "UPDATE tb_shop SET name = 'Café 4' WHERE id = ?", ids[4])
	check := func() {
		for i, want := range [][]any{{"Café 0", "Café 4", "Café 6"}, {"Café 9", "Café 12", "Café 15"}, {"Café 18"}, {}} {
			assert.Equal(t, want, findShops(s, "cafe", fmt.Sprintf("size=3&current=%d", i+1)))
		}
	}

	check()
	foldNames(s)
	assert.Equal(t, []string{"cafe 4"}, Column[string](t, s.SQL, "SELECT folded FROM tb_folded_name WHERE shop_id = ?", ids[4]))
	check()
}
