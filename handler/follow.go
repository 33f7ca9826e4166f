package handler

import (
	"strconv"

	"github.com/voucherd/voucherd/model"
)

func (h *Handler) setFollow(r *request) (any, error) {
	authorID := r.pathID("id")
	follow, err := strconv.ParseBool(r.gin.Param("isFollow"))
	if r.Check(err == nil, "isFollow", "必须是 true 或 false", "must be true or false"); r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Follows.Set(r.ctx, r.userID, authorID, follow)
}

func (h *Handler) isFollowing(r *request) (any, error) {
	authorID := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Follows.Has(r.ctx, r.userID, authorID)
}

func (h *Handler) commonFollows(r *request) (any, error) {
	otherID, page := r.pathID("id"), r.pageOf(model.MaxPageSize) // the client never asks for a second page
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Follows.Common(r.ctx, r.userID, otherID, page)
}
