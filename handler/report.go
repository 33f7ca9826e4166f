package handler

import (
	"fmt"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) searchOrders(r *httpx.Request) (any, error) {
	query := model.OrderQuery{ID: queryOrderID(r), VoucherID: r.QueryID("voucherId"), Status: queryStatus(r), Period: r.Period()}
	phone, page, csv := r.Query("phone"), r.Page(), r.WantsCSV()
	if r.Err() != nil {
		return nil, r.Err()
	}
	if !csv {
		return h.OrderSearch.Find(r.Ctx, r.Actor, query, phone, page)
	}
	return httpx.Sheet(h.sheetName("orders", r.Actor), orderColumns, func(write func([]model.ExportedOrder) error) error {
		// An export runs for as long as its client keeps reading.
		return h.OrderSearch.Export(r.Gin.Request.Context(), r.Actor, query, phone, write)
	}), nil
}

// queryOrderID reads orderId; a missing one is 0.
func queryOrderID(r *httpx.Request) model.OrderID {
	text := r.Query("orderId")
	id, ok := form.ParseOrderID(text)
	r.Check(ok || text == "", "orderId", "必须是订单号", "must be an order ID")
	return id
}

func (h *Handler) statement(r *httpx.Request) (any, error) {
	period, csv := r.Period(), r.WantsCSV()
	if r.Err() != nil {
		return nil, r.Err()
	}
	days, err := h.Books.Statement(r.Ctx, r.Actor, period)
	if err != nil || !csv {
		return days, err
	}
	return httpx.Sheet(h.sheetName("statement", r.Actor), statementColumns(days), func(write func([]model.StatementDay) error) error {
		return write(days)
	}), nil
}

func (h *Handler) dailyStats(r *httpx.Request) (any, error) {
	period := r.Period()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Books.Daily(r.Ctx, period)
}

func (h *Handler) sheetName(what string, actor model.Actor) string {
	return fmt.Sprintf("%s-shop%d-%s.csv", what, actor.ShopID, model.DayOf(h.site.Clock.Now(), h.site.Zone).Date())
}
