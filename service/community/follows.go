package community

import (
	"context"

	"github.com/voucherd/voucherd/model"
	communityrepo "github.com/voucherd/voucherd/repository/community"
	"github.com/voucherd/voucherd/service/account"
)

var errFollowSelf = model.Invalid("id", "不能是自己", "must not be your own")

// Follows keeps who follows whom.
type Follows struct {
	follows *communityrepo.Follows
	people  *account.Directory
	clock   model.Clock
}

func NewFollows(follows *communityrepo.Follows, people *account.Directory, clock model.Clock) *Follows {
	return &Follows{follows, people, clock}
}

// Set follows or unfollows an author. Doing either twice changes nothing.
func (s *Follows) Set(ctx context.Context, userID, authorID int64, follow bool) error {
	if !follow {
		return s.follows.Remove(ctx, userID, authorID)
	}
	if userID == authorID {
		return errFollowSelf
	}
	author, err := s.people.User(ctx, authorID)
	if err != nil {
		return err
	}
	if author.DeleteTime != nil {
		return model.ErrUserNotFound
	}
	return s.follows.Add(ctx, userID, authorID, s.clock.Now())
}

// Has reports whether the user follows the author.
func (s *Follows) Has(ctx context.Context, userID, authorID int64) (bool, error) {
	return s.follows.Has(ctx, userID, authorID)
}

// Common lists the authors whom both users follow.
func (s *Follows) Common(ctx context.Context, userID, otherID int64, page model.Page) ([]model.User, error) {
	ids, err := s.follows.Common(ctx, userID, otherID, page)
	if err != nil {
		return nil, err
	}
	return s.people.InOrder(ctx, ids)
}
