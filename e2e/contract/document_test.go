// Package contract_test holds handler/openapi.yaml to the server: its routes, its examples, what it says of inputs, and a client generated from it.
package contract_test

import (
	"cmp"
	"net/http"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// The examples name the IDs that the demo's rows get on the embedded stores.
func TestMain(m *testing.M) {
	if err := os.Unsetenv("VOUCHERD_TEST_STACK"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestContractListsExactlyTheRoutersRoutes(t *testing.T) {
	s := Start(t)
	var routed, documented []string
	for _, route := range s.App.Handler.Routes() {
		routed = append(routed, regexp.MustCompile(`[:*](\w+)`).ReplaceAllString(route, "{$1}"))
	}
	for _, op := range operations() {
		documented = append(documented, op.method+" "+op.path)
	}
	assert.ElementsMatch(t, routed, documented)
	assert.Contains(t, string(s.Anonymous().Get("/openapi.yaml").Body), "/voucher-order/seckill/{id}:")
}

func TestEveryOperationHasAnIDOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, op := range operations() {
		assert.Regexp(t, `^[a-z][A-Za-z]+$`, op.OperationID, "%s %s", op.method, op.path)
		assert.False(t, seen[op.OperationID], "two operations are called %s", op.OperationID)
		seen[op.OperationID] = true
	}
}

func TestOperationsTakeTheCallersThatTheirSecurityLists(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	shop.Sale(1)
	key := s.WithToken(shop.Owner.Post(M{"name": "Till", "scopes": []string{"redeem", "top-up", "read"}}, "/shop/%d/keys", shop.ID).OK().Text("key"))
	for _, op := range operations() {
		if op.OperationID == "notifyPayment" || notJSON[op.OperationID] != "" && op.Security != nil {
			continue // a signature takes the place of a login
		}
		security := *cmp.Or(op.Security, &Contract().Security)
		open := len(security) == 0 || len(security[0]) == 0
		takesKey := slices.ContainsFunc(security, func(way openapi3.SecurityRequirement) bool { return way["apiKey"] != nil })
		r := op.example(t)
		assert.Equal(t, open, r.send(s.Anonymous()).Status != http.StatusUnauthorized, "whether %s is open to anyone", op.OperationID)
		if !open {
			status := r.send(key).Status
			assert.Equal(t, takesKey, status != http.StatusForbidden && status != http.StatusUnauthorized, "whether %s takes an API key", op.OperationID)
		}
	}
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
