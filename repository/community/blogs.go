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

// Search returns a page of the blogs that the admin asks for, newest first. id is the text as a number, or 0.
func (r *Blogs) Search(ctx context.Context, query model.BlogQuery, id int64) (model.List[int64], error) {
	return sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) (list model.List[int64], err error) {
		if q = q.Table("tb_blog"); query.AuthorID != 0 {
			q = q.Where("user_id = ?", query.AuthorID)
		}
		if query.Text != "" {
			q = q.Where("(id = ? OR INSTR(LOWER(title), LOWER(?)) > 0)", id, query.Text)
		}
		q = q.Session(&gorm.Session{})
		if err := q.Count(&list.Total).Error; err != nil {
			return list, err
		}
		list.Items, err = sqldb.Column[int64](q.Order("id DESC").Offset(query.Page.Offset()).Limit(query.Page.Size), "id")
		return list, err
	})
}

// Delete deletes a blog with its likes and comments, and runs also in the same transaction.
func (r *Blogs) Delete(ctx context.Context, id int64, also func(sqldb.GlobalTx) error) error {
	return r.db.InGlobalTx(ctx, func(tx sqldb.GlobalTx) error {
		if err := r.lock(tx.Query(), id); err != nil {
			return err
		}
		for _, table := range []string{"tb_blog_like", "tb_blog_comments"} {
			if err := deleteAll(tx.Query(), table, "blog_id", id); err != nil {
				return err
			}
		}
		if err := tx.Query().Exec("DELETE FROM tb_blog WHERE id = ?", id).Error; err != nil {
			return err
		}
		return also(tx)
	})
}

// lock makes a blog's transactions take turns, so that its count moves exactly with its likes.
func (r *Blogs) lock(tx *gorm.DB, id int64) error {
	var locked []int64
	err := tx.Raw("SELECT id FROM tb_blog WHERE id = ?"+r.db.ForUpdate(), id).Scan(&locked).Error
	if err == nil && len(locked) == 0 {
		return model.ErrBlogNotFound
	}
	return err
}

// ToggleLike adds the user's like, or takes it back.
func (r *Blogs) ToggleLike(ctx context.Context, blogID, userID int64, now time.Time) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		if liked, err := r.unlike(tx, blogID, userID); liked || err != nil {
			return err
		}
		if err := tx.Exec("INSERT INTO tb_blog_like (blog_id, user_id, create_time) VALUES (?, ?, ?)", blogID, userID, now).Error; err != nil {
			return err
		}
		return tx.Exec("UPDATE tb_blog SET liked = liked + 1 WHERE id = ?", blogID).Error
	})
}

// unlike locks a blog, and takes the user's like back if there is one.
func (r *Blogs) unlike(tx *gorm.DB, blogID, userID int64) (liked bool, err error) {
	if err := r.lock(tx, blogID); err != nil {
		return false, err
	}
	result := tx.Exec("DELETE FROM tb_blog_like WHERE blog_id = ? AND user_id = ?", blogID, userID)
	if result.Error != nil || result.RowsAffected == 0 {
		return false, result.Error
	}
	return true, tx.Exec("UPDATE tb_blog SET liked = liked - 1 WHERE id = ?", blogID).Error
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
