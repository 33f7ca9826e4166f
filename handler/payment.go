package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/payment"
)

func (h *Handler) notify(r *httpx.Request) (any, error) {
	var in form.Notification
	err := r.Body(&in)
	if err == nil {
		err = h.Payments.Notify(r.Ctx, in)
	}
	body, _ := r.RawBody() // the route's rule has read it
	h.Payments.LogRefusal(body, err)
	return nil, err
}

// verifyNotification checks the signature. What anyone can send is not logged, but a late notification is.
func (h *Handler) verifyNotification(r *httpx.Request, body []byte) error {
	err := h.Verifier.Verify(body, r.Gin.Request.Header)
	if model.AsError(err) == payment.ErrStale {
		h.Payments.LogRefusal(body, err)
	}
	return err
}

func (h *Handler) searchPayments(r *httpx.Request) (any, error) {
	var typed string
	r.Text("transactionId", form.Give(r.Query("transactionId")), &typed, maxPastedID)
	query, page, csv := model.PaymentQuery{Period: r.Period()}, r.Page(), r.WantsCSV()
	if r.Err() != nil {
		return nil, r.Err()
	}
	if typed != "" { // an adapter's ID may hold what BareID takes off
		query.TransactionIDs = []string{typed, form.BareID(typed)}
	}
	if !csv {
		return h.PaymentLists.Search(r.Ctx, r.Actor, query, page)
	}
	return httpx.Sheet(h.sheetName("payments", r.Actor), paymentColumns, func(write func([]model.ExportedPayment) error) error {
		return h.OrderSearch.ExportPayments(r.Gin.Request.Context(), r.Actor, query, write)
	}), nil
}

func (h *Handler) refundsOwed(r *httpx.Request) (any, error) {
	page := r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.PaymentLists.Owed(r.Ctx, r.Actor, page)
}

func (h *Handler) refundSent(r *httpx.Request) (any, error) {
	paymentID := r.PathID("paymentId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Payments.MarkSent(r.Ctx, r.Actor, paymentID)
}
