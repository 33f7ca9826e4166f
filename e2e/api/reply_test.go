package api_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestFaultsOfTheRequestHaveTheirOwnStatus(t *testing.T) {
	s := Start(t)
	anyone := s.Anonymous()
	for _, body := range []string{"", "{", `{"phone":}`, "[]", "null", `{"phone":"1"} x`, `{"code":"1","code":"2"}`, "{\"phone\":\"\xff\"}",
		`{"deep":` + strings.Repeat("[", 30000) + strings.Repeat("]", 30000) + "}"} {
		assert.Equal(t, http.StatusBadRequest, anyone.Post(body, "/user/login").Refused("bad_request").Status)
	}
	assert.Equal(t, http.StatusRequestEntityTooLarge, anyone.Post(M{"phone": strings.Repeat("1", 70000)}, "/user/login").Status)
	assert.Equal(t, http.StatusNotFound, anyone.Get("/nowhere").Status)
	wrongMethod := anyone.Get("/voucher-order/seckill/1")
	assert.Equal(t, []any{http.StatusMethodNotAllowed, "POST"}, []any{wrongMethod.Status, wrongMethod.Header.Get("Allow")})
}

func TestErrorMsgFollowsAcceptLanguage(t *testing.T) {
	s := Start(t)
	for header, want := range map[string]string{
		"": "请先登录", "zh-CN,zh;q=0.9,en;q=0.8": "请先登录", "en;q=0.3, zh-TW": "请先登录", "ja": "请先登录", "*": "请先登录", ";;;": "请先登录",
		"en-US,en;q=0.9,zh;q=0.8": "Please log in", "fr, en;q=0.5": "Please log in", "zh;q=0.1, EN-gb": "Please log in",
	} {
		assert.Equal(t, want, s.Anonymous().With("Accept-Language", header).Get("/user/me").Refused("unauthorized").ErrorMsg, header)
	}
}

func TestUnexpectedErrorIsLoggedButNotShown(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	sale := shop.Sale(1)
	s.Exec(t, "DELETE FROM tb_seckill_voucher WHERE shop_id = ?", shop.ID)

	reply := shop.Owner.Post(M{"delta": 1}, "/voucher/%d/stock", sale).Refused("internal")

	assert.Equal(t, []any{http.StatusInternalServerError, "服务器内部错误"}, []any{reply.Status, reply.ErrorMsg})
	assert.Contains(t, s.Log.String(), `level=ERROR msg=request route="POST /voucher/:id/stock"`)
	s.Anonymous().Get("/readyz").OK()
}

func TestMetricsCountOutcomesAndStayOffThePublicPort(t *testing.T) {
	s := Start(t)
	sale := s.NewShop().Sale(1)
	s.User().Buy(sale).OK()
	s.User().Buy(sale).Refused("sold_out")

	assert.EqualValues(t, 1, s.Metric("voucherd_orders_placed_total"))
	assert.EqualValues(t, 1, s.Metric(`voucherd_requests_total{code="sold_out",route="POST /voucher-order/seckill/:id"}`))
	s.Anonymous().Get("/metrics").Refused("no_route")
	s.Anonymous().Get("/debug/pprof/").Refused("no_route")
	s.Anonymous().Get("/healthz").OK()
	assert.Equal(t, "Asia/Shanghai", s.Anonymous().Get("/meta").Text("timezone"))
}

func TestSeriesThatAlertsUseAreThereFromTheStart(t *testing.T) {
	s := Start(t)
	for _, route := range []string{"none", "GET /shop/:id", "POST /voucher-order/seckill/:id", "POST /payment/notify"} {
		for _, code := range []string{"ok", "internal", "busy"} {
			assert.Zero(t, s.Metric(`voucherd_requests_total{code="`+code+`",route="`+route+`"}`))
		}
	}
	for _, series := range []string{
		`batch_failures_total{stage="commit"}`, `unknown_commits_total{found="unsettled"}`, `job_failures_total{name="read_shop_names"}`,
		`order_moves_total{move="refund"}`, "id_clashes_total", "stale_caches_total", "orders_placed_total",
	} {
		assert.Zero(t, s.Metric("voucherd_"+series))
	}
}

func TestHeadIsGetWithoutTheBody(t *testing.T) {
	s := Start(t)
	shop, admin := s.NewShop(), s.Admin()
	picture := admin.Upload(uploadPNG).OK().Text("")
	paths := []string{"/imgs" + picture, "/nowhere", fmt.Sprintf("/shop/%d/orders?format=csv", shop.ID)}
	const deletes = "/upload/blog/delete"
	for _, route := range s.App.Handler.Routes() {
		if path, ok := strings.CutPrefix(route, "GET "); ok && path != deletes {
			paths = append(paths, regexp.MustCompile(`:\w+`).ReplaceAllString(strings.TrimSuffix(path, "*file"), fmt.Sprint(shop.ID)))
		}
	}
	outline := func(r *Reply) []any {
		return []any{r.Status, r.Header["Content-Type"], r.Header["Cache-Control"], r.Header["Etag"], r.Header["Location"]}
	}
	for _, client := range []*Client{admin, s.Anonymous()} {
		for _, path := range paths {
			assert.Equal(t, outline(client.Get(path)), outline(client.Do(http.MethodHead, nil, path)), path)
		}
	}

	assert.Equal(t, http.StatusMethodNotAllowed, admin.Do(http.MethodHead, nil, deletes+"?name="+picture).Status)
	assert.Equal(t, uploadPNG, admin.Get("/imgs"+picture).Body)
	assert.Equal(t, http.StatusMethodNotAllowed, admin.Do(http.MethodHead, nil, "/voucher-order/seckill/1").Status)
}
