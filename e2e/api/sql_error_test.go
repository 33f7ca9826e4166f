package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestDuplicateOfAnotherKeyIsInternalAndNoIDClash(t *testing.T) {
	l := startLife(t)
	sale, ordinary := l.shop.Sale(5), l.shop.Ordinary()
	l.order(ordinary)
	l.Exec(t, "CREATE UNIQUE INDEX uk_planted ON tb_voucher_order (shop_id, title)")
	defer func() {
		if Stack() != "" { // its tables outlive the test
			l.Exec(t, "DROP INDEX uk_planted ON tb_voucher_order")
		}
	}()

	l.buyer.Buy(sale).Refused("internal")
	l.buyer.Post(M{"voucherId": ordinary}, "/voucher-order").Refused("internal")

	assert.Zero(t, l.Metric("voucherd_id_clashes_total"))
	assert.Regexp(t, `level=ERROR .*seckill.* err=.*(uk_planted|tb_voucher_order.title)`, l.Log.String())
	assert.EqualValues(t, 5, l.Stock(sale))
}
