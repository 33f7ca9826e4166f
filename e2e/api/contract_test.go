package api_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestContractListsExactlyTheRoutersRoutes(t *testing.T) {
	s := Start(t)
	var routed, documented []string
	for _, route := range s.App.Handler.Routes() {
		routed = append(routed, regexp.MustCompile(`[:*](\w+)`).ReplaceAllString(route, "{$1}"))
	}
	for path, item := range Contract().Paths.Map() {
		for method := range item.Operations() {
			documented = append(documented, method+" "+path)
		}
	}
	assert.ElementsMatch(t, routed, documented)
	assert.Contains(t, string(s.Anonymous().Get("/openapi.yaml").Body), "/voucher-order/seckill/{id}:")
}

func TestContractCheckRefusesWrongReplies(t *testing.T) {
	check := func(path, body string) error {
		return CheckReply(http.MethodPost, path, http.StatusOK, http.Header{"Content-Type": {"application/json"}}, []byte(body))
	}
	const buy = "/voucher-order/seckill/7"
	assert.NoError(t, check(buy, `{"success":true,"data":"123"}`))
	for _, body := range []string{
		`{"success":true,"data":123}`, `{"success":true}`, `{"success":true,"data":"123","extra":1}`,
		`{"success":true,"data":null}`, `{"success":false,"errorMsg":"x","code":"made_up"}`,
	} {
		assert.Error(t, check(buy, body), body)
	}
	assert.Error(t, check("/undocumented", `{"success":true}`))
}
