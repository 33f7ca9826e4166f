package gateways_test

import (
	"encoding/csv"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func (s *site) paymentSheet(query string) [][]string {
	reply := s.shop.Owner.With("Accept-Language", "en").Get("/shop/%d/payments?format=csv%s", s.shop.ID, query)
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(reply.Body), "\uFEFF"))).ReadAll()
	require.NoError(s.t, err)
	return records
}

func TestAnOwnerListsSearchesAndExportsTheShopsPayments(t *testing.T) {
	s := startSite(t)
	s.booksDiffer = true // by the adapter's payment
	day := s.Clock.Now().Format(time.DateOnly)
	refunded, first := s.paidOrder(s.wechat)
	s.move(refunded, "refund").OK()
	s.finishRefunds()
	s.Clock.Advance(24 * time.Hour)
	adapted := s.order()
	s.Notify(M{"type": "paid", "orderId": adapted, "transactionId": "=1+1", "amount": Price, "payType": byAlipay}).OK()
	list := func(query string) []any {
		return s.shop.Owner.Get("/shop/%d/payments?%s", s.shop.ID, query).OK().Each("", "transactionId")
	}

	assert.Equal(t, []any{"=1+1", first.TransactionID}, list(""))
	for _, query := range []string{"current=2&size=1", "to=" + day, "transactionId=" + url.QueryEscape(` ="`+first.TransactionID+`"`), "transactionId=%60" + first.TransactionID} {
		assert.Equal(t, []any{first.TransactionID}, list(query), query)
	}
	assert.Equal(t, []any{"=1+1"}, list("transactionId=%3D1%2B1"))
	rival := s.NewShop()
	assert.Zero(t, rival.Owner.Get("/shop/%d/payments?transactionId=%s", rival.ID, first.TransactionID).OK().Total)

	assert.Equal(t, [][]string{
		{"Received", "Order ID", "Paid by", "Transaction ID", "Merchant order number", "Account", "Amount (yuan)", "Status", "Why it goes back", "Sent back",
			"Refunded by", "Refunded by (ID)", "Marked sent by", "Marked sent by (ID)"},
		{day + " 12:00:00", `="` + refunded + `"`, "WeChat", `="` + first.TransactionID + `"`, first.Number, "site", "80.00", "sent back", "order refunded", day + " 12:00:02",
			s.buyer.Get("/user/me").Text("nickName"), fmt.Sprint(s.buyer.Get("/user/me").Int("id")), "", ""},
		{s.Clock.Now().Format(time.DateTime), `="` + adapted + `"`, "Alipay", "'=1+1", "", "", "80.00", "kept", "", "", "", "", "", ""},
	}, s.paymentSheet(""))
}

func TestALongExportOfPaymentsIsCompleteAndInOrder(t *testing.T) {
	s := startSite(t)
	s.booksDiffer, s.SkipAudit = true, true
	const payments = 4100 // over two pages, with one time for those around each page's end
	var rows, want []string
	for i := range payments {
		at := s.Clock.Now().UTC().Add(time.Duration(i/1500) * time.Second)
		rows = append(rows, fmt.Sprintf("(%d, 1, 2, 'T%04d', 1, 1, 1, %s)", s.shop.ID, i, SQLTime(at)))
		want = append(want, fmt.Sprintf("T%04d", i))
	}
	s.Exec(t, "INSERT INTO tb_payment (shop_id, order_id, pay_type, transaction_id, amount, applied, status, create_time) VALUES "+strings.Join(rows, ","))
	var got []string
	for _, record := range s.paymentSheet("")[1:] {
		got = append(got, record[3])
	}
	assert.Equal(t, want, got)
}
