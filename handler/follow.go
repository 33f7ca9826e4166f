package handler

import (
	"strconv"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

func (h *Handler) setFollow(r *httpx.Request) (any, error) {
	authorID := r.PathID("id")
	follow, err := strconv.ParseBool(r.Gin.Param("isFollow"))
	if r.Check(err == nil, "isFollow", "必须是 true 或 false", "must be true or false"); r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Follows.Set(r.Ctx, r.UserID, authorID, follow)
}

func (h *Handler) isFollowing(r *httpx.Request) (any, error) {
	authorID := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Follows.Has(r.Ctx, r.UserID, authorID)
}

func (h *Handler) commonFollows(r *httpx.Request) (any, error) {
	otherID, page := r.PathID("id"), r.PageOf(model.MaxPageSize) // the client never asks for a second page
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Follows.Common(r.Ctx, r.UserID, otherID, page)
}
