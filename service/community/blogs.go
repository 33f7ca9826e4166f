// Package community is the social side of the site: blogs, follows, profiles, check-ins and pictures. It knows nothing of orders.
package community

import (
	"context"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
	communityrepo "github.com/voucherd/voucherd/repository/community"
	"github.com/voucherd/voucherd/repository/ratelimit"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/changelog"
)

// shownLikers is how many faces the client has room for under a blog.
const shownLikers = 5

// maxBlogsPerHour is more than anyone writes, and keeps a script from flooding its followers' feeds.
const maxBlogsPerHour = 60

var blogsPerHour = ratelimit.Limit{
	Name: "blog", Max: maxBlogsPerHour, Window: time.Hour,
	Refusal: model.Refuse(model.CodeRateLimited, "每小时最多发布 %d 篇笔记", "At most %d blogs can be published in an hour", maxBlogsPerHour),
}

// Blogs publishes and shows blogs. A readerID of 0 is a visitor with no login.
type Blogs struct {
	blogs   *communityrepo.Blogs
	uploads *Uploads
	people  *account.Directory
	log     *changelog.Log
	limiter *ratelimit.Limiter
	clock   model.Clock
}

func NewBlogs(blogs *communityrepo.Blogs, uploads *Uploads, people *account.Directory, log *changelog.Log, limiter *ratelimit.Limiter, clock model.Clock) *Blogs {
	return &Blogs{blogs, uploads, people, log, limiter, clock}
}

// Publish stores a blog and returns its ID.
func (s *Blogs) Publish(ctx context.Context, authorID int64, in form.Blog) (int64, error) {
	blog, err := in.Clean()
	if err != nil {
		return 0, err
	}
	exists, err := s.blogs.ShopExists(ctx, blog.ShopID)
	if err != nil {
		return 0, err
	}
	if !exists {
		return 0, model.ErrShopNotFound
	}
	if err := s.limiter.Use(ctx, blogsPerHour.ForUser(authorID)); err != nil {
		return 0, err
	}
	now := s.clock.Now()
	blog.UserID, blog.CreateTime, blog.UpdateTime = authorID, now, now
	err = s.blogs.Add(ctx, &blog)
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
	ids, err := s.blogs.HotIDs(ctx, page)
	if err != nil {
		return nil, err
	}
	return s.load(ctx, readerID, ids)
}

// Of lists one author's blogs, newest first.
func (s *Blogs) Of(ctx context.Context, readerID, authorID int64, page model.Page) ([]model.Blog, error) {
	ids, err := s.blogs.IDsOf(ctx, authorID, page)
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
	blogs, err := s.blogs.InOrder(ctx, ids)
	if err != nil {
		return nil, err
	}
	authors, err := s.people.Users(ctx, seq.Map(blogs, func(blog model.Blog) int64 { return blog.UserID }))
	if err != nil {
		return nil, err
	}
	var liked []int64
	if readerID != 0 {
		liked, err = s.blogs.LikedAmong(ctx, readerID, ids)
	}
	for i := range blogs {
		blog, author := &blogs[i], authors[blogs[i].UserID]
		blog.Name, blog.Icon, blog.IsLike = author.NickName, author.Icon, slices.Contains(liked, blog.ID)
	}
	return blogs, err
}

// ToggleLike adds the user's like, or takes it back.
func (s *Blogs) ToggleLike(ctx context.Context, userID, id int64) error {
	return s.blogs.ToggleLike(ctx, id, userID, s.clock.Now())
}

// Likers returns the first users who liked a blog.
func (s *Blogs) Likers(ctx context.Context, id int64) ([]model.User, error) {
	ids, err := s.blogs.FirstLikers(ctx, id, shownLikers)
	if err == nil && len(ids) == 0 {
		_, err = s.Get(ctx, 0, id)
	}
	if err != nil {
		return nil, err
	}
	return s.people.InOrder(ctx, ids)
}

// Feed returns the next blogs of the authors whom the user follows, or nil at the end.
func (s *Blogs) Feed(ctx context.Context, userID int64, from model.FeedCursor, size int) (*model.Feed, error) {
	ids, err := s.blogs.FeedIDs(ctx, userID, from, size)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	blogs, err := s.load(ctx, userID, ids)
	return &model.Feed{List: blogs, FeedCursor: from.After(blogs)}, err
}
