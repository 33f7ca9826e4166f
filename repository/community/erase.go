package community

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// rowsPerDelete keeps a statement short, and within what Vitess lets one change.
const rowsPerDelete = 500

// deleteAll deletes the rows whose column holds the ID, from a table that has a column id.
func deleteAll(q *gorm.DB, table, column string, id int64) error {
	for {
		rows, err := sqldb.Column[int64](q.Table(table).Where(column+" = ?", id).Limit(rowsPerDelete), "id")
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := q.Exec("DELETE FROM " + table + " WHERE id IN " + sqldb.IDList(rows)).Error; err != nil {
			return err
		}
	}
}

// Erase deletes a user's blogs and comments, and takes their likes back.
func (r *Blogs) Erase(ctx context.Context, userID int64) error {
	err := r.drain(ctx, "tb_blog", "id", userID, func(id int64) error {
		return model.IgnoreNotFound(r.Delete(ctx, id, func(sqldb.GlobalTx) error { return nil }))
	})
	if err != nil {
		return err
	}
	err = r.drain(ctx, "tb_blog_like", "blog_id", userID, func(id int64) error {
		return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
			_, err := r.unlike(tx, id, userID)
			if errors.Is(err, model.ErrNotFound) { // the blog has just gone, or was deleted by hand without its likes
				return deleteAll(tx, "tb_blog_like", "blog_id", id)
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	return deleteAll(r.db.Write(ctx), "tb_blog_comments", "user_id", userID)
}

// drain passes remove a column of each of the user's rows in a table, until there are none.
func (r *Blogs) drain(ctx context.Context, table, column string, userID int64, remove func(int64) error) error {
	for {
		ids, err := sqldb.Column[int64](r.db.Read(ctx).Table(table).Where("user_id = ?", userID).Limit(rowsPerDelete), column)
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, id := range ids {
			if err := remove(id); err != nil {
				return err
			}
		}
	}
}

// Erase ends a user's follows, both ways.
func (r *Follows) Erase(ctx context.Context, userID int64) error {
	if err := deleteAll(r.db.Write(ctx), "tb_follow", "user_id", userID); err != nil {
		return err
	}
	return deleteAll(r.db.Write(ctx), "tb_follow", "follow_user_id", userID)
}

// Erase deletes a user's details and check-ins.
func (r *Profiles) Erase(ctx context.Context, userID int64) error {
	if err := r.db.Write(ctx).Exec("DELETE FROM tb_user_info WHERE user_id = ?", userID).Error; err != nil {
		return err
	}
	return r.db.Write(ctx).Exec("DELETE FROM tb_sign WHERE user_id = ?", userID).Error
}
