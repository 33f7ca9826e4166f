package community

import (
	"context"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxFeedList keeps an IN list under 1,000 values. MariaDB turns a longer one into a join, which reads all the authors' blogs.
const maxFeedList = 900

// feedHead is the time of an author's latest blog.
type feedHead struct {
	UserID     int64
	CreateTime time.Time
}

// FeedIDs returns the next blogs of the authors whom the user follows. No
// inbox is kept: a page looks up each author's latest blog in the index, and
// reads on only for the few authors who can be on the page.
func (r *Blogs) FeedIDs(ctx context.Context, userID int64, from model.FeedCursor, size int) ([]int64, error) {
	at := time.UnixMilli(from.MinTime).UTC()
	heads, err := r.feedHeads(ctx, userID, at)
	if err != nil || len(heads) == 0 {
		return nil, err
	}
	authors, floor := candidateAuthors(heads, at, size)
	ids, err := sqldb.Column[int64](r.blogsBy(ctx, authors...).Where("create_time = ?", at).Order("id DESC").Offset(from.Offset).Limit(size), "id")
	if err != nil || len(ids) == size {
		return ids, err
	}
	before := r.blogsBy(ctx, authors...).Where("create_time < ?", at)
	if !floor.IsZero() {
		before = before.Where("create_time >= ?", floor)
	}
	older, err := sqldb.Column[int64](before.Order(sqldb.NewestFirst).Limit(size-len(ids)), "id")
	return append(ids, older...), err
}

// candidateAuthors returns the authors who can be on a page, and a floor: no blog on the page is older.
// The floor is zero if there are too few authors to tell. A head exactly at the cursor
// may have been shown already, so only the older heads count towards filling the page.
func candidateAuthors(heads []feedHead, at time.Time, size int) (authors []int64, floor time.Time) {
	slices.SortFunc(heads, func(a, b feedHead) int { return b.CreateTime.Compare(a.CreateTime) })
	older := 0
	for _, head := range heads {
		if head.CreateTime.Before(floor) {
			break
		}
		authors = append(authors, head.UserID)
		if head.CreateTime.Before(at) {
			if older++; older == size {
				floor = head.CreateTime
			}
		}
	}
	return authors, floor
}

// feedHeads returns the followed authors' heads as of a time. SQLite seeks only
// for a correlated subquery and MySQL only for a GROUP BY over listed values;
// given the other's form, each reads through the authors' history.
func (r *Blogs) feedHeads(ctx context.Context, userID int64, at time.Time) (heads []feedHead, err error) {
	if !r.db.IsMySQL() {
		err = r.db.Read(ctx).Raw(`SELECT b.user_id, b.create_time FROM tb_follow f CROSS JOIN tb_blog b ON b.id = (
			SELECT id FROM tb_blog WHERE user_id = f.follow_user_id AND create_time <= ? ORDER BY create_time DESC LIMIT 1)
			WHERE f.user_id = ?`, at, userID).Scan(&heads).Error
		return heads, err
	}
	followed, err := sqldb.Column[int64](r.db.Read(ctx).Table("tb_follow").Where("user_id = ?", userID), "follow_user_id")
	if err != nil {
		return nil, err
	}
	for authors := range slices.Chunk(followed, maxFeedList) {
		some, err := sqldb.All[feedHead](r.blogsBy(ctx, authors...).Where("create_time <= ?", at).
			Select("user_id, MAX(create_time) AS create_time").Group("user_id"))
		if err != nil {
			return nil, err
		}
		heads = append(heads, some...)
	}
	return heads, nil
}
