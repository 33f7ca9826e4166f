package repository

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
)

// FeedIDs returns the next blogs of the authors whom the user follows. No
// inbox is kept: a page costs a few index lookups for each author, and reads
// the entries of only as many authors as it has room for.
func (db *DB) FeedIDs(ctx context.Context, userID int64, from model.FeedCursor, size int) ([]int64, error) {
	at := time.UnixMilli(from.MinTime).UTC()
	ids, err := db.feedAt(ctx, userID, at, from.Offset, size)
	if err != nil || len(ids) == size {
		return ids, err
	}
	older, err := db.feedBefore(ctx, userID, at, size-len(ids))
	return append(ids, older...), err
}

// feedAt pages through the blogs of one millisecond.
func (db *DB) feedAt(ctx context.Context, userID int64, at time.Time, offset, size int) ([]int64, error) {
	return column[int64](db.read(ctx).Table("tb_follow f").
		Joins("JOIN tb_blog b ON b.user_id = f.follow_user_id AND b.create_time = ?", at).
		Where("f.user_id = ?", userID).Order("b.id DESC").Offset(offset).Limit(size), "b.id")
}

func (db *DB) feedBefore(ctx context.Context, userID int64, before time.Time, size int) ([]int64, error) {
	heads, err := db.feedHeads(ctx, userID, before, size)
	if err != nil || len(heads) == 0 {
		return nil, err
	}
	authors := make([]int64, len(heads))
	for i, head := range heads {
		authors[i] = head.UserID
	}
	blogs := db.blogsBy(ctx, authors...).Where("create_time < ?", before)
	if len(heads) == size { // the heads alone would fill the page
		blogs = blogs.Where("create_time >= ?", heads[size-1].CreateTime)
	}
	return column[int64](blogs.Order(newestFirst).Limit(size), "id")
}

// feedHeads takes each followed author's latest blog before a time, and returns
// the newest of these. No other author can have a blog on the page.
func (db *DB) feedHeads(ctx context.Context, userID int64, before time.Time, size int) ([]model.Blog, error) {
	var heads []model.Blog
	err := db.read(ctx).Raw(`SELECT b.user_id, b.create_time FROM tb_follow f CROSS JOIN tb_blog b ON b.id = (
			SELECT id FROM `+db.through("tb_blog", "ix_blog_user")+` WHERE user_id = f.follow_user_id AND create_time < ?
			ORDER BY user_id DESC, create_time DESC, id DESC LIMIT 1)
		WHERE f.user_id = ? ORDER BY b.create_time DESC, b.id DESC LIMIT ?`, before, userID, size).Scan(&heads).Error
	return heads, err
}
