package handler

import (
	"fmt"
	"strings"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

// maxPastedID is twice the longest transaction ID, for the spaces and quotes that come with it.
const maxPastedID = 256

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
	return statementSheet(h.sheetName("statement", r.Actor), days), nil
}

func statementSheet(fileName string, days []model.StatementDay) httpx.Responder {
	return httpx.Sheet(fileName, statementColumns(days), func(write func([]model.StatementDay) error) error { return write(days) })
}

func (h *Handler) siteStatement(r *httpx.Request) (any, error) {
	period, csv, page, by := r.Period(), r.WantsCSV(), r.Page(), strings.ToLower(r.Query("by"))
	r.Check(by == "" || by == "day" || by == "shop", "by", "必须是 day 或 shop", "must be day or shop")
	switch {
	case r.Err() != nil:
		return nil, r.Err()
	case by == "shop" && csv:
		return httpx.Sheet(h.datedName("statement-by-shop"), shopStatementColumns, func(write func([]model.ShopStatement) error) error {
			return h.Books.ExportByShop(r.Gin.Request.Context(), period, write)
		}), nil
	case by == "shop":
		return h.Books.ByShop(r.Ctx, period, page)
	}
	days, err := h.Books.SiteStatement(r.Ctx, period)
	if err != nil || !csv {
		return days, err
	}
	return statementSheet(h.datedName("statement-site"), days), nil
}

func (h *Handler) searchSite(r *httpx.Request) (any, error) {
	const ordersPerPage = 20
	var text string
	r.Text("q", form.Give(r.Query("q")), &text, maxPastedID)
	userID, page := r.QueryID("userId"), r.PageOf(ordersPerPage)
	if r.Require("q", text != "" || userID != 0); r.Err() != nil {
		return nil, r.Err()
	}
	return h.SiteSearch.Find(r.Ctx, text, userID, page)
}

func (h *Handler) dailyStats(r *httpx.Request) (any, error) {
	period := r.Period()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Books.Daily(r.Ctx, period)
}

func (h *Handler) sheetName(what string, actor model.Actor) string {
	return h.datedName(fmt.Sprintf("%s-shop%d", what, actor.ShopID))
}

func (h *Handler) datedName(what string) string {
	return what + "-" + model.DayOf(h.site.Clock.Now(), h.site.Zone).Date() + ".csv"
}
