package importer

import (
	"cmp"
	"strconv"

	"github.com/voucherd/voucherd/model"
)

// ShopType converts a category.
func (c *converter) ShopType(row sourceRow) []record {
	r := c.read("tb_shop_type", row)
	return r.asRecord(map[string]any{"id": r.integer("id"), "name": r.text("name", 32), "icon": r.text("icon", 255), "sort": r.number("sort", model.MaxCount)})
}

// Shop converts a shop. A stand-in has no type, which keeps it out of the lists by type.
func (c *converter) Shop(row sourceRow) []record {
	r := c.read("tb_shop", row)
	cells := map[string]any{
		"id": r.integer("id"), "name": r.text("name", 128), "type_id": r.optionalReference("type_id"), "images": r.text("images", 1024),
		"area": r.text("area", 128), "address": r.text("address", 255), "open_hours": r.text("open_hours", 64),
		"x": r.decimal("x", -180, 180), "y": r.decimal("y", -90, 90), "score": r.number("score", 50),
		"avg_price": r.number("avg_price", model.MaxCount), "sold": r.number("sold", model.MaxCount), "comments": r.number("comments", model.MaxCount),
	}
	switch {
	case row["spare"] == "1":
		r.decide("made to hold the vouchers that have no shop")
		cells["name"], cells["address"] = "未归属的优惠券 Vouchers without a shop", "-"
	case row.Gone():
		r.decide("gone, but vouchers or blogs refer to it: a stand-in keeps the ID")
		cells["name"], cells["address"] = "已删除的店铺 Deleted shop", "-"
	case row["known_type"] == "":
		r.decide("type_id is not among the source's types: kept")
	}
	return r.dated(cells)
}

// Voucher converts a voucher with its row of tb_seckill_voucher, either of which may be missing.
func (c *converter) Voucher(row sourceRow) []record {
	r := c.read("tb_voucher", row)
	v := r.offer("id")
	v.Status = r.voucherStatus()
	v.CreateTime, v.UpdateTime = r.times()
	records := []record{
		{"tb_voucher_shop", 0, map[string]any{"id": v.ID, "shop_id": v.ShopID}},
		{"tb_voucher", v.ShopID, map[string]any{
			"id": v.ID, "shop_id": v.ShopID, "title": v.Title, "sub_title": r.text("sub_title", 255), "rules": r.text("rules", 1024),
			"pay_value": v.PayValue, "actual_value": v.ActualValue, "type": v.Type, "status": v.Status,
			"create_time": v.CreateTime, "update_time": v.UpdateTime,
		}},
	}
	if v.Type == model.VoucherSeckill {
		records = append(records, c.sale(row, v))
	}
	return records
}

// offer reads the part of a voucher that its orders copy.
func (r rowReader) offer(idColumn string) model.Voucher {
	v := model.Voucher{
		ID: r.integer(idColumn), ShopID: r.integer("home"), Title: r.text("title", 255),
		ActualValue: r.number("actual_value", model.MaxAmount),
	}
	if r.lacksPrice() {
		r.decide("pay_value is NULL, negative or above the limit: paused, with the price 0")
	} else {
		v.PayValue = r.integer("pay_value")
	}
	if r.sourceRow["voucher"] == "" {
		v.Title = "已删除的优惠券 Deleted voucher"
	}
	// hm-dianping sells whatever has a stock row, and leaves type at 0 unless the request sets it.
	if r.sourceRow["sale"] != "" || r.integer("type") == model.VoucherSeckill {
		v.Type = model.VoucherSeckill
	}
	if v.Type != r.integer("type") && !r.Gone() {
		r.decide("type does not fit: now a flash sale if it has a row in tb_seckill_voucher, or else ordinary")
	}
	return v
}

// lacksPrice reports whether a voucher is there, but what it costs is not known. Any guess would sell it, or refund it, for that.
func (r rowReader) lacksPrice() bool {
	price, err := strconv.ParseInt(r.sourceRow["pay_value"], 10, 64)
	return r.sourceRow["voucher"] != "" && (err != nil || price < 0 || price > model.MaxAmount)
}

func (r rowReader) voucherStatus() int64 {
	switch status := r.integer("status"); {
	case r.Gone():
		r.decide("gone, but has orders or stock: a paused stand-in with the price 0 keeps the ID")
	case r.sourceRow["shop"] == "":
		r.decide("has no shop: paused, in a stand-in shop")
	case r.lacksPrice(): // offer has reported it
	case status == model.VoucherListed || status == model.VoucherPaused:
		return status
	default:
		r.decide("status is expired or unknown: now paused")
	}
	return model.VoucherPaused
}

func (c *converter) sale(row sourceRow, v model.Voucher) record {
	r := c.read("tb_seckill_voucher", row)
	stock, begin, end := int64(0), v.CreateTime, v.CreateTime
	if row["sale"] == "" {
		r.decide("missing for a flash sale: made, ended and with no stock")
	} else {
		stock = r.number("stock", model.MaxStock)
		begin, end = r.instant("begin_time"), r.instant("end_time")
		if begin.IsZero() {
			r.decide(r.noTime("begin_time") + ": now when the voucher was made")
		}
		if end.IsZero() {
			r.decide(r.noTime("end_time") + ": the sale has ended")
		}
		begin, end = cmp.Or(begin, v.CreateTime), cmp.Or(end, v.CreateTime)
	}
	live := r.integer("live")
	if r.lacksPrice() {
		live -= r.integer("unpaid") // they are cancelled
	}
	return record{r.table, v.ShopID, map[string]any{
		"voucher_id": v.ID, "shop_id": v.ShopID, "stock": stock, "total": stock + live, "begin_time": begin, "end_time": end,
	}}
}
