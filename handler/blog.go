package handler

import (
	"errors"
	"math"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) publishBlog(r *httpx.Request) (any, error) {
	var in form.Blog
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Blogs.Publish(r.Ctx, r.UserID, in)
}

func (h *Handler) getBlog(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Get(r.Ctx, r.UserID, id)
}

func (h *Handler) hotBlogs(r *httpx.Request) (any, error) {
	page := r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Hot(r.Ctx, r.UserID, page)
}

func (h *Handler) myBlogs(r *httpx.Request) (any, error) {
	page := r.PageOf(model.MaxPageSize) // the client never asks for a second page
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Of(r.Ctx, r.UserID, r.UserID, page)
}

func (h *Handler) blogsOfUser(r *httpx.Request) (any, error) {
	authorID, page := r.QueryID("id"), r.Page()
	if r.Require("id", authorID != 0); r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Of(r.Ctx, r.UserID, authorID, page)
}

func (h *Handler) toggleLike(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Blogs.ToggleLike(r.Ctx, r.UserID, id)
}

func (h *Handler) likers(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Likers(r.Ctx, id)
}

func (h *Handler) feed(r *httpx.Request) (any, error) {
	from := model.FeedCursor{MinTime: r.QueryID("lastId"), Offset: int(r.QueryInt("offset", math.MaxInt32))}
	if from.MinTime == 0 || from.MinTime > model.MaxFeedTime {
		from.MinTime = model.MaxFeedTime
	}
	size := r.Page().Size
	if r.Err() != nil {
		return nil, r.Err()
	}
	feed, err := h.Blogs.Feed(r.Ctx, r.UserID, from, size)
	if feed == nil { // given any data at the end, the client would start over
		return nil, err
	}
	return feed, err
}

func (h *Handler) searchBlogs(r *httpx.Request) (any, error) {
	query := model.BlogQuery{Text: r.Query("q"), AuthorID: r.QueryID("userId"), Page: r.Page()}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Blogs.Search(r.Ctx, r.UserID, query)
}

// deleteBlog lets the admin remove any blog, and other users their own.
func (h *Handler) deleteBlog(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	switch err := h.Guard.Admin(r.Ctx, r.UserID); {
	case errors.Is(err, model.ErrForbidden):
		return nil, h.Blogs.Delete(r.Ctx, r.UserID, id)
	case err != nil:
		return nil, err
	}
	return nil, h.Blogs.TakeDown(r.Ctx, r.UserID, id)
}
