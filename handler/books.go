package handler

import (
	"strconv"
	"strings"

	"github.com/voucherd/voucherd/model"
)

func (r *request) wantsCSV() bool {
	format := strings.ToLower(r.query("format"))
	r.Check(format == "" || format == "json" || format == "csv", "format", "必须是 json 或 csv", "must be json or csv")
	return format == "csv"
}

func (h *Handler) searchOrders(r *request) (any, error) {
	query := model.OrderQuery{VoucherID: r.queryID("voucherId"), Status: r.queryStatus(), Period: r.period()}
	phone, page, csv := r.query("phone"), r.page(), r.wantsCSV()
	if r.Err() != nil {
		return nil, r.Err()
	}
	if !csv {
		return h.Books.Search(r.ctx, r.actor, query, phone, page)
	}
	return sheet("orders", orderColumns, func(write func([]model.OrderView) error) error {
		// An export runs for as long as its client keeps reading.
		return h.Books.Export(r.gin.Request.Context(), r.actor, query, phone, write)
	}), nil
}

var orderColumns = []column[model.OrderView]{
	{"订单号", "Order ID", func(c cells, o model.OrderView) string { return c.digits(o.ID.String()) }},
	{"下单时间", "Placed", func(c cells, o model.OrderView) string { return c.time(&o.CreateTime) }},
	{"优惠券编号", "Voucher ID", func(_ cells, o model.OrderView) string { return count(o.VoucherID) }},
	{"优惠券", "Voucher", func(c cells, o model.OrderView) string { return c.text(o.Title) }},
	{"顾客", "Buyer", func(c cells, o model.OrderView) string { return c.text(o.Buyer.NickName) }},
	{"手机号", "Phone", func(c cells, o model.OrderView) string { return c.text(o.Buyer.Phone) }},
	{"售价（元）", "Price (yuan)", func(_ cells, o model.OrderView) string { return model.Yuan(o.PayValue) }},
	{"面值（元）", "Value (yuan)", func(_ cells, o model.OrderView) string { return model.Yuan(o.ActualValue) }},
	{"状态", "Status", func(c cells, o model.OrderView) string { return o.Status.Name().In(c.english) }},
	{"支付方式", "Paid by", func(c cells, o model.OrderView) string { return o.PayType.Name().In(c.english) }},
	{"支付时间", "Paid", func(c cells, o model.OrderView) string { return c.time(o.PayTime) }},
	{"核销时间", "Redeemed", func(c cells, o model.OrderView) string { return c.time(o.UseTime) }},
	{"退款时间", "Refunded", func(c cells, o model.OrderView) string { return c.time(o.RefundTime) }},
}

func (h *Handler) statement(r *request) (any, error) {
	period, csv := r.period(), r.wantsCSV()
	if r.Err() != nil {
		return nil, r.Err()
	}
	days, err := h.Books.Statement(r.ctx, r.actor, period)
	if err != nil || !csv {
		return days, err
	}
	return sheet("statement", statementColumns(), func(write func([]model.StatementDay) error) error { return write(days) }), nil
}

func statementColumns() []column[model.StatementDay] {
	type day = model.StatementDay
	columns := []column[day]{
		{"日期", "Date", func(_ cells, d day) string { return d.Date }},
		{"订单数", "Orders", func(_ cells, d day) string { return count(d.Orders) }},
	}
	for _, s := range []struct {
		zh, en string
		of     func(day) model.Sum
	}{
		{"支付", "Paid", func(d day) model.Sum { return d.Paid }},
		{"核销", "Redeemed", func(d day) model.Sum { return d.Redeemed }},
		{"退款", "Refunded", func(d day) model.Sum { return d.Refunded }},
		{"已付未用", "Paid but unused", func(d day) model.Sum { return d.Unused }},
		{"余额支付", "Paid from balance", func(d day) model.Sum { return d.PaidBy.Balance }},
		{"支付宝", "Paid by Alipay", func(d day) model.Sum { return d.PaidBy.Alipay }},
		{"微信", "Paid by WeChat", func(d day) model.Sum { return d.PaidBy.WeChat }},
		{"到店付款", "Paid at counter", func(d day) model.Sum { return d.PaidBy.Counter }},
	} {
		columns = append(columns,
			column[day]{s.zh + "（笔）", s.en, func(_ cells, d day) string { return count(s.of(d).Count) }},
			column[day]{s.zh + "（元）", s.en + " (yuan)", func(_ cells, d day) string { return model.Yuan(s.of(d).Amount) }})
	}
	return columns
}

func count(n int64) string { return strconv.FormatInt(n, 10) }

func (h *Handler) dailyStats(r *request) (any, error) {
	period := r.period()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Books.Daily(r.ctx, period)
}
