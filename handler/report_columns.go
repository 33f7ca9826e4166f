package handler

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

var orderColumns = []httpx.Column[model.ExportedOrder]{
	{Zh: "订单号", En: "Order ID", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Digits(o.ID.String()) }},
	{Zh: "下单时间", En: "Placed", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Time(&o.CreateTime) }},
	{Zh: "优惠券编号", En: "Voucher ID", Cell: func(_ httpx.Cells, o model.ExportedOrder) string { return count(o.VoucherID) }},
	{Zh: "优惠券", En: "Voucher", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Text(o.Title) }},
	{Zh: "顾客", En: "Buyer", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Text(o.Buyer.NickName) }},
	{Zh: "手机号", En: "Phone", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Text(o.Buyer.Phone) }},
	{Zh: "售价（元）", En: "Price (yuan)", Cell: func(_ httpx.Cells, o model.ExportedOrder) string { return model.Yuan(o.PayValue) }},
	{Zh: "面值（元）", En: "Value (yuan)", Cell: func(_ httpx.Cells, o model.ExportedOrder) string { return model.Yuan(o.ActualValue) }},
	{Zh: "状态", En: "Status", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return o.Status.Name().In(c.English) }},
	{Zh: "支付方式", En: "Paid by", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return o.PayType.Name().In(c.English) }},
	{Zh: "支付时间", En: "Paid", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Time(o.PayTime) }},
	{Zh: "核销时间", En: "Redeemed", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Time(o.UseTime) }},
	{Zh: "退款时间", En: "Refunded", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Time(o.RefundBooked) }},
	{Zh: "款项退回时间", En: "Money returned", Cell: func(c httpx.Cells, o model.ExportedOrder) string { return c.Time(o.RefundTime) }},
}

var paymentColumns = []httpx.Column[model.PaymentView]{
	{Zh: "收款时间", En: "Received", Cell: func(c httpx.Cells, p model.PaymentView) string { return c.Time(&p.CreateTime) }},
	{Zh: "订单号", En: "Order ID", Cell: func(c httpx.Cells, p model.PaymentView) string { return c.Digits(p.OrderID.String()) }},
	{Zh: "支付方式", En: "Paid by", Cell: func(c httpx.Cells, p model.PaymentView) string { return p.PayType.Name().In(c.English) }},
	{Zh: "交易单号", En: "Transaction ID", Cell: func(c httpx.Cells, p model.PaymentView) string { return c.ID(p.TransactionID) }},
	{Zh: "商户订单号", En: "Merchant order number", Cell: func(c httpx.Cells, p model.PaymentView) string { return c.ID(p.Number) }},
	{Zh: "收款账户", En: "Account", Cell: func(c httpx.Cells, p model.PaymentView) string { return accountNames[p.Account].In(c.English) }},
	{Zh: "金额（元）", En: "Amount (yuan)", Cell: func(_ httpx.Cells, p model.PaymentView) string { return model.Yuan(p.Amount) }},
	{Zh: "状态", En: "Status", Cell: func(c httpx.Cells, p model.PaymentView) string { return p.Status.Name().In(c.English) }},
	{Zh: "退回原因", En: "Why it goes back", Cell: func(c httpx.Cells, p model.PaymentView) string { return p.Reason.Name().In(c.English) }},
	{Zh: "退回时间", En: "Sent back", Cell: func(c httpx.Cells, p model.PaymentView) string { return c.Time(p.RefundTime) }},
}

var accountNames = map[string]model.Text{model.AccountOfSite: {Zh: "平台", En: "site"}, model.AccountOfShop: {Zh: "本店", En: "shop"}}

// statementColumns ends, for a chain, with the redemptions of each shop that the days name.
func statementColumns(days []model.StatementDay) []httpx.Column[model.StatementDay] {
	type day = model.StatementDay
	columns := []httpx.Column[day]{
		{Zh: "日期", En: "Date", Cell: func(_ httpx.Cells, d day) string { return d.Date }},
		{Zh: "订单数", En: "Orders", Cell: func(_ httpx.Cells, d day) string { return count(d.Orders) }},
	}
	add := func(zh, en string, of func(day) model.Sum) {
		columns = append(columns,
			httpx.Column[day]{Zh: zh + "（笔）", En: en, Cell: func(_ httpx.Cells, d day) string { return count(of(d).Count) }},
			httpx.Column[day]{Zh: zh + "（元）", En: en + " (yuan)", Cell: func(_ httpx.Cells, d day) string { return model.Yuan(of(d).Amount) }})
	}
	add("支付", "Paid", func(d day) model.Sum { return d.Paid })
	add("核销", "Redeemed", func(d day) model.Sum { return d.Redeemed })
	add("退款", "Refunded", func(d day) model.Sum { return d.Refunded })
	add("已付未用", "Paid but unused", func(d day) model.Sum { return d.Unused })
	add("余额支付", "Paid from balance", func(d day) model.Sum { return d.PaidBy.Balance })
	add("支付宝", "Paid by Alipay", func(d day) model.Sum { return d.PaidBy.Alipay })
	add("微信", "Paid by WeChat", func(d day) model.Sum { return d.PaidBy.WeChat })
	add("到店付款", "Paid at counter", func(d day) model.Sum { return d.PaidBy.Counter })
	add("其他方式", "Paid in another way", func(d day) model.Sum { return d.PaidBy.Other })
	add("免费领取", "Free", func(d day) model.Sum { return d.PaidBy.Free })
	for _, shop := range redeemingShops(days) {
		// A shop's name never starts a cell, so a spreadsheet cannot run it. The ID tells two of one name apart.
		heading := model.Textf("核销：%s #%d", "Redeemed at %s #%d", shop.ShopName, shop.ShopID)
		add(heading.Zh, heading.En, func(d day) model.Sum {
			if i := slices.IndexFunc(d.RedeemedAt, func(s model.ShopSum) bool { return s.ShopID == shop.ShopID }); i >= 0 {
				return d.RedeemedAt[i].Sum
			}
			return model.Sum{}
		})
	}
	return columns
}

// redeemingShops lists the head, and then the branches by ID.
func redeemingShops(days []model.StatementDay) []model.ShopSum {
	if len(days[0].RedeemedAt) == 0 {
		return nil
	}
	branches := map[int64]model.ShopSum{}
	for _, d := range days {
		for _, branch := range d.RedeemedAt[1:] {
			branches[branch.ShopID] = branch
		}
	}
	sorted := slices.SortedFunc(maps.Values(branches), func(a, b model.ShopSum) int { return cmp.Compare(a.ShopID, b.ShopID) })
	return slices.Insert(sorted, 0, days[0].RedeemedAt[0])
}

func count(n int64) string { return strconv.FormatInt(n, 10) }
