package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// shownLikers is how many faces the client has room for under a blog.
const shownLikers = 5

// blogsPerHour is more than anyone writes, and keeps a script from flooding its followers' feeds.
var blogsPerHour = repository.Limit{Name: "blog", Max: 60, Window: time.Hour}

var errBlogRate = model.Refuse(model.CodeRateLimited, "每小时最多发布 %d 篇笔记", "At most %d blogs can be published in an hour", blogsPerHour.Max)

// Blogs publishes and shows blogs. A readerID of 0 is a visitor with no login.
type Blogs struct{ *core }

// Publish stores a blog and returns its ID.
func (s *Blogs) Publish(ctx context.Context, authorID int64, in model.BlogInput) (int64, error) {
	blog, err := in.Blog()
	if err != nil {
		return 0, err
	}
	shops, err := s.db.Shops(ctx, []int64{blog.ShopID})
	if err != nil {
		return 0, err
	}
	if shops[blog.ShopID] == nil {
		return 0, model.ErrShopNotFound
	}
	if err := s.take(ctx, blogsPerHour, fmt.Sprint(authorID), errBlogRate); err != nil {
		return 0, err
	}
	now := s.Now()
	blog.UserID, blog.CreateTime, blog.UpdateTime = authorID, now, now
	err = s.db.AddBlog(ctx, &blog)
	return blog.ID, err
}

// Get returns one blog.
func (s *Blogs) Get(ctx context.Context, readerID, id int64) (*model.Blog, error) {
	blogs, err := s.load(ctx, readerID, []int64{id})
	if err != nil {
		return nil, err
	}
	if len(blogs) == 0 {
		return nil, model.ErrBlogNotFound
	}
	return &blogs[0], nil
}

// Hot lists all blogs, most liked first.
func (s *Blogs) Hot(ctx context.Context, readerID int64, page model.Page) ([]model.Blog, error) {
	ids, err := s.db.HotBlogIDs(ctx, page)
	if err != nil {
		return nil, err
	}
	return s.load(ctx, readerID, ids)
}

// Of lists one author's blogs, newest first.
func (s *Blogs) Of(ctx context.Context, readerID, authorID int64, page model.Page) ([]model.Blog, error) {
	ids, err := s.db.BlogIDsOf(ctx, authorID, page)
	if err != nil {
		return nil, err
	}
	return s.load(ctx, readerID, ids)
}

// load returns the blogs with their authors, and whether the reader likes them.
func (s *Blogs) load(ctx context.Context, readerID int64, ids []int64) ([]model.Blog, error) {
	if len(ids) == 0 {
		return []model.Blog{}, nil
	}
	blogs, err := s.db.Blogs(ctx, ids)
	if err != nil {
		return nil, err
	}
	authors, err := s.db.Users(ctx, pluck(blogs, func(blog model.Blog) int64 { return blog.UserID }))
	if err != nil {
		return nil, err
	}
	var liked []int64
	if readerID != 0 {
		liked, err = s.db.LikedAmong(ctx, readerID, ids)
	}
	for i := range blogs {
		blog, author := &blogs[i], authors[blogs[i].UserID]
		blog.Name, blog.Icon, blog.IsLike = author.NickName, author.Icon, slices.Contains(liked, blog.ID)
	}
	return blogs, err
}

// ToggleLike adds the user's like, or takes it back.
func (s *Blogs) ToggleLike(ctx context.Context, userID, id int64) error {
	return s.db.ToggleLike(ctx, id, userID, s.Now())
}

// Likers returns the first users who liked a blog.
func (s *Blogs) Likers(ctx context.Context, id int64) ([]model.User, error) {
	ids, err := s.db.FirstLikers(ctx, id, shownLikers)
	if err == nil && len(ids) == 0 {
		_, err = s.Get(ctx, 0, id)
	}
	if err != nil {
		return nil, err
	}
	return s.usersInOrder(ctx, ids)
}
