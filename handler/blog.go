package handler

import (
	"errors"

	"github.com/voucherd/voucherd/model"
)

func (h *Handler) publishBlog(r *request) (any, error) {
	var in model.BlogInput
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Blogs.Publish(r.ctx, r.userID, in)
}

func (h *Handler) getBlog(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Get(r.ctx, r.userID, id)
}

// hotBlogs is public, so a stale token counts as none.
func (h *Handler) hotBlogs(r *request) (any, error) {
	page := r.page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	readerID, err := h.Sessions.UserID(r.ctx, r.token())
	if err != nil && !errors.Is(err, model.ErrUnauthorized) {
		return nil, err
	}
	return h.Blogs.Hot(r.ctx, readerID, page)
}

func (h *Handler) myBlogs(r *request) (any, error) {
	page := r.pageOf(model.MaxPageSize) // the client never asks for a second page
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Of(r.ctx, r.userID, r.userID, page)
}

func (h *Handler) blogsOfUser(r *request) (any, error) {
	authorID, page := r.queryID("id"), r.page()
	if r.Require("id", authorID != 0); r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Of(r.ctx, r.userID, authorID, page)
}

func (h *Handler) toggleLike(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Blogs.ToggleLike(r.ctx, r.userID, id)
}

func (h *Handler) likers(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Likers(r.ctx, id)
}
