package handler

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

var orderColumns = slices.Concat([]httpx.Column[model.ExportedOrder]{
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
},
	actorColumns("核销人", "Redeemed by", func(o model.ExportedOrder) model.NamedActor { return o.RedeemedBy }),
	actorColumns("退款人", "Refunded by", func(o model.ExportedOrder) model.NamedActor { return o.RefundedBy }),
)

var paymentColumns = slices.Concat([]httpx.Column[model.ExportedPayment]{
	{Zh: "收款时间", En: "Received", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return c.Time(&p.CreateTime) }},
	{Zh: "订单号", En: "Order ID", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return c.Digits(p.OrderID.String()) }},
	{Zh: "支付方式", En: "Paid by", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return p.PayType.Name().In(c.English) }},
	{Zh: "交易单号", En: "Transaction ID", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return c.ID(p.TransactionID) }},
	{Zh: "商户订单号", En: "Merchant order number", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return c.ID(p.Number) }},
	{Zh: "收款账户", En: "Account", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return accountNames[p.Account].In(c.English) }},
	{Zh: "金额（元）", En: "Amount (yuan)", Cell: func(_ httpx.Cells, p model.ExportedPayment) string { return model.Yuan(p.Amount) }},
	{Zh: "状态", En: "Status", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return p.Status.Name().In(c.English) }},
	{Zh: "退回原因", En: "Why it goes back", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return p.Reason.Name().In(c.English) }},
	{Zh: "退回时间", En: "Sent back", Cell: func(c httpx.Cells, p model.ExportedPayment) string { return c.Time(p.RefundTime) }},
},
	actorColumns("退款人", "Refunded by", func(p model.ExportedPayment) model.NamedActor { return p.RefundedBy }),
	actorColumns("手动退回人", "Marked sent by", func(p model.ExportedPayment) model.NamedActor { return p.MarkedSentBy }),
)

var balanceColumns = []httpx.Column[model.HeldBalance]{
	{Zh: "顾客编号", En: "Buyer ID", Cell: func(_ httpx.Cells, b model.HeldBalance) string { return count(b.Buyer.ID) }},
	{Zh: "顾客", En: "Buyer", Cell: func(c httpx.Cells, b model.HeldBalance) string { return c.Text(b.Buyer.NickName) }},
	{Zh: "手机号", En: "Phone", Cell: func(c httpx.Cells, b model.HeldBalance) string { return c.Text(b.Buyer.Phone) }},
	{Zh: "余额（元）", En: "Balance (yuan)", Cell: func(_ httpx.Cells, b model.HeldBalance) string { return model.Yuan(b.Amount) }},
}

var accountNames = map[string]model.Text{model.AccountOfSite: {Zh: "平台", En: "site"}, model.AccountOfShop: {Zh: "本店", En: "shop"}}

// actorColumns are an actor's name and ID.
func actorColumns[T any](zh, en string, of func(T) model.NamedActor) []httpx.Column[T] {
	return []httpx.Column[T]{
		{Zh: zh, En: en, Cell: func(c httpx.Cells, row T) string { return c.Text(of(row).Name) }},
		{Zh: zh + "编号", En: en + " (ID)", Cell: func(_ httpx.Cells, row T) string {
			if of(row).ID == 0 {
				return ""
			}
			return count(of(row).ID)
		}},
	}
}

// sumColumns are a sum's count and amount.
func sumColumns[T any](zh, en string, of func(T) model.Sum) []httpx.Column[T] {
	return []httpx.Column[T]{
		{Zh: zh + "（笔）", En: en, Cell: func(_ httpx.Cells, row T) string { return count(of(row).Count) }},
		{Zh: zh + "（元）", En: en + " (yuan)", Cell: func(_ httpx.Cells, row T) string { return model.Yuan(of(row).Amount) }},
	}
}

func figureColumns[T any](of func(T) model.Figures) []httpx.Column[T] {
	return slices.Concat(
		[]httpx.Column[T]{{Zh: "订单数", En: "Orders", Cell: func(_ httpx.Cells, row T) string { return count(of(row).Orders) }}},
		sumColumns("支付", "Paid", func(row T) model.Sum { return of(row).Paid }),
		sumColumns("核销", "Redeemed", func(row T) model.Sum { return of(row).Redeemed }),
		sumColumns("退款", "Refunded", func(row T) model.Sum { return of(row).Refunded }),
		sumColumns("已付未用", "Paid but unused", func(row T) model.Sum { return of(row).Unused }),
		sumColumns("余额支付", "Paid from balance", func(row T) model.Sum { return of(row).PaidBy.Balance }),
		sumColumns("支付宝", "Paid by Alipay", func(row T) model.Sum { return of(row).PaidBy.Alipay }),
		sumColumns("微信", "Paid by WeChat", func(row T) model.Sum { return of(row).PaidBy.WeChat }),
		sumColumns("到店付款", "Paid at counter", func(row T) model.Sum { return of(row).PaidBy.Counter }),
		sumColumns("其他方式", "Paid in another way", func(row T) model.Sum { return of(row).PaidBy.Other }),
		sumColumns("免费领取", "Free", func(row T) model.Sum { return of(row).PaidBy.Free }))
}

var shopStatementColumns = slices.Concat(
	[]httpx.Column[model.ShopStatement]{
		{Zh: "店铺编号", En: "Shop ID", Cell: func(_ httpx.Cells, s model.ShopStatement) string { return count(s.ShopID) }},
		{Zh: "店铺", En: "Shop", Cell: func(c httpx.Cells, s model.ShopStatement) string { return c.Text(s.ShopName) }},
	},
	figureColumns(func(s model.ShopStatement) model.Figures { return s.Figures }),
	sumColumns("预存余额", "Balances held", func(s model.ShopStatement) model.Sum { return s.Held }))

// statementColumns ends, for a chain, with the redemptions of each shop that the days name.
func statementColumns(days []model.StatementDay) []httpx.Column[model.StatementDay] {
	type day = model.StatementDay
	columns := append([]httpx.Column[day]{{Zh: "日期", En: "Date", Cell: func(_ httpx.Cells, d day) string { return d.Date }}},
		figureColumns(func(d day) model.Figures { return d.Figures })...)
	for _, shop := range redeemingShops(days) {
		// A shop's name never starts a cell, so a spreadsheet cannot run it. The ID tells two of one name apart.
		heading := model.Textf("核销：%s #%d", "Redeemed at %s #%d", shop.ShopName, shop.ShopID)
		columns = append(columns, sumColumns(heading.Zh, heading.En, func(d day) model.Sum {
			if i := slices.IndexFunc(d.RedeemedAt, func(s model.ShopSum) bool { return s.ShopID == shop.ShopID }); i >= 0 {
				return d.RedeemedAt[i].Sum
			}
			return model.Sum{}
		})...)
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
