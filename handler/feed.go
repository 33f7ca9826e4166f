package handler

import (
	"math"

	"github.com/voucherd/voucherd/model"
)

func (h *Handler) feed(r *request) (any, error) {
	from := model.FeedCursor{MinTime: r.queryID("lastId"), Offset: int(r.queryInt("offset", math.MaxInt32))}
	if from.MinTime == 0 || from.MinTime > model.MaxFeedTime {
		from.MinTime = model.MaxFeedTime
	}
	size := r.page().Size
	if r.Err() != nil {
		return nil, r.Err()
	}
	feed, err := h.Blogs.Feed(r.ctx, r.userID, from, size)
	if feed == nil { // given any data at the end, the client would start over
		return nil, err
	}
	return feed, err
}
