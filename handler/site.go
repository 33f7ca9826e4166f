package handler

import (
	"context"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

// paged makes an endpoint of a method that lists something of the whole site.
func paged[T any](list func(context.Context, model.Page) (model.List[T], error)) httpx.Endpoint {
	return func(r *httpx.Request) (any, error) {
		page := r.Page()
		if r.Err() != nil {
			return nil, r.Err()
		}
		return list(r.Ctx, page)
	}
}

func (h *Handler) retryWork(r *httpx.Request) (any, error) {
	var in form.Work
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return nil, h.Outbox.Retry(r.Ctx, in)
}

func (h *Handler) listAdmins(r *httpx.Request) (any, error) { return h.Admins.List(r.Ctx) }

// onUser is an endpoint by which the caller does something to the user in the path.
func onUser(do func(ctx context.Context, callerID, userID int64) error) httpx.Endpoint {
	return func(r *httpx.Request) (any, error) {
		userID := r.PathID("userId")
		if r.Err() != nil {
			return nil, r.Err()
		}
		return nil, do(r.Ctx, r.UserID, userID)
	}
}

func (h *Handler) ban(r *httpx.Request) (any, error) {
	var in form.Reason
	if err := r.OptionalBody(&in); err != nil {
		return nil, err
	}
	userID := r.PathID("userId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Banisher.Ban(r.Ctx, r.UserID, userID, in)
}
