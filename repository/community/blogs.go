// Package community stores blogs, follows, profiles, check-ins and uploaded pictures.
package community

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Blogs is the blogs and their likes.
type Blogs struct{ db *sqldb.DB }

func NewBlogs(db *sqldb.DB) *Blogs { return &Blogs{db} }

// ShopExists reports whether there is such a shop to write about.
func (r *Blogs) ShopExists(ctx context.Context, shopID int64) (bool, error) {
	return sqldb.Exists(r.db.Read(ctx).Table("tb_shop").Where("id = ?", shopID))
}

// Add stores a blog and sets its ID.
func (r *Blogs) Add(ctx context.Context, blog *model.Blog) error {
	return r.db.Write(ctx).Create(blog).Error
}

// InOrder returns those of the blogs that exist, in the order of ids. Lists find
// their IDs in an index first, so that no text is read for rows that a page skips.
func (r *Blogs) InOrder(ctx context.Context, ids []int64) ([]model.Blog, error) {
	rows, err := sqldb.All[model.Blog](r.db.Read(ctx).Where("id IN ?", ids))
	byID := make(map[int64]model.Blog, len(rows))
	for _, blog := range rows {
		byID[blog.ID] = blog
	}
	rows = rows[:0]
	for _, id := range ids {
		if blog, ok := byID[id]; ok {
			rows = append(rows, blog)
		}
	}
	return rows, err
}

// HotIDs returns a page of all blogs, most liked first.
func (r *Blogs) HotIDs(ctx context.Context, page model.Page) ([]int64, error) {
	return sqldb.Column[int64](r.db.Read(ctx).Table("tb_blog").Order("liked DESC, id DESC").Offset(page.Offset()).Limit(page.Size), "id")
}

// IDsOf returns a page of one author's blogs, newest first.
func (r *Blogs) IDsOf(ctx context.Context, authorID int64, page model.Page) ([]int64, error) {
	return sqldb.Column[int64](r.blogsBy(ctx, authorID).Order(sqldb.NewestFirst).Offset(page.Offset()).Limit(page.Size), "id")
}

func (r *Blogs) blogsBy(ctx context.Context, authorIDs ...int64) *gorm.DB {
	return r.db.Read(ctx).Table(r.db.WithIndex("tb_blog", "ix_blog_user")).Where("user_id IN ?", authorIDs)
}

// ToggleLike adds the user's like, or takes it back. The blog's row is locked
// meanwhile, so its count moves exactly with the likes.
func (r *Blogs) ToggleLike(ctx context.Context, blogID, userID int64, now time.Time) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		var locked []int64
		if err := tx.Raw("SELECT id FROM tb_blog WHERE id = ?"+r.db.ForUpdate(), blogID).Scan(&locked).Error; err != nil {
			return err
		}
		if len(locked) == 0 {
			return model.ErrBlogNotFound
		}
		change, result := -1, tx.Exec("DELETE FROM tb_blog_like WHERE blog_id = ? AND user_id = ?", blogID, userID)
		if result.Error == nil && result.RowsAffected == 0 {
			change, result = 1, tx.Exec("INSERT INTO tb_blog_like (blog_id, user_id, create_time) VALUES (?, ?, ?)", blogID, userID, now)
		}
		if result.Error != nil {
			return result.Error
		}
		return tx.Exec("UPDATE tb_blog SET liked = liked + ? WHERE id = ?", change, blogID).Error
	})
}

// LikedAmong returns those of the blogs that the user likes.
func (r *Blogs) LikedAmong(ctx context.Context, userID int64, blogIDs []int64) ([]int64, error) {
	return sqldb.Column[int64](r.db.Read(ctx).Table("tb_blog_like").Where("blog_id IN ? AND user_id = ?", blogIDs, userID), "blog_id")
}

// FirstLikers returns the users who liked a blog first, in that order.
func (r *Blogs) FirstLikers(ctx context.Context, blogID int64, limit int) ([]int64, error) {
	likes := r.db.Read(ctx).Table(r.db.WithIndex("tb_blog_like", "ix_like_blog"))
	return sqldb.Column[int64](likes.Where("blog_id = ?", blogID).Order("id").Limit(limit), "user_id")
}
