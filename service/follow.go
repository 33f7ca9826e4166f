package service

import (
	"context"

	"github.com/voucherd/voucherd/model"
)

var errFollowSelf = model.Invalid("id", "不能是自己", "must not be your own")

// Follows keeps who follows whom.
type Follows struct{ *core }

// Set follows or unfollows an author. Doing either twice changes nothing.
func (s *Follows) Set(ctx context.Context, userID, authorID int64, follow bool) error {
	if !follow {
		return s.db.Unfollow(ctx, userID, authorID)
	}
	if userID == authorID {
		return errFollowSelf
	}
	if _, err := s.db.User(ctx, authorID); err != nil {
		return err
	}
	return s.db.Follow(ctx, userID, authorID, s.Now())
}

// Has reports whether the user follows the author.
func (s *Follows) Has(ctx context.Context, userID, authorID int64) (bool, error) {
	return s.db.Follows(ctx, userID, authorID)
}

// Common lists the authors whom both users follow.
func (s *Follows) Common(ctx context.Context, userID, otherID int64, page model.Page) ([]model.User, error) {
	ids, err := s.db.CommonFollows(ctx, userID, otherID, page)
	if err != nil {
		return nil, err
	}
	return s.usersInOrder(ctx, ids)
}
