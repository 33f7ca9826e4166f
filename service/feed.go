package service

import (
	"context"

	"github.com/voucherd/voucherd/model"
)

// Feed returns the next blogs of the authors whom the user follows, or nil at the end.
func (s *Blogs) Feed(ctx context.Context, userID int64, from model.FeedCursor, size int) (*model.Feed, error) {
	ids, err := s.db.FeedIDs(ctx, userID, from, size)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	blogs, err := s.load(ctx, userID, ids)
	return &model.Feed{List: blogs, FeedCursor: from.After(blogs)}, err
}
