package community

import (
	"context"
	"strconv"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Search lists blogs for the admin, newest first.
func (s *Blogs) Search(ctx context.Context, adminID int64, query model.BlogQuery) (list model.List[model.Blog], err error) {
	var f form.Form
	if f.Text("q", form.Give(query.Text), &query.Text, 255); f.Err() != nil {
		return list, f.Err()
	}
	id, _ := strconv.ParseInt(form.Narrow(query.Text), 10, 64) // no blog has what a text gives
	query.Text = model.CleanBlogTitle(query.Text)
	ids, err := s.blogs.Search(ctx, query, id)
	if err != nil {
		return list, err
	}
	list.Total = ids.Total
	list.Items, err = s.load(ctx, adminID, ids.Items)
	return list, err
}

// Delete removes one of the user's own blogs.
func (s *Blogs) Delete(ctx context.Context, userID, id int64) error {
	blog, err := s.Get(ctx, 0, id)
	if err != nil {
		return err
	}
	if blog.UserID != userID {
		return model.ErrBlogNotFound
	}
	return s.remove(ctx, userID, blog)
}

// TakeDown removes anyone's blog.
func (s *Blogs) TakeDown(ctx context.Context, adminID, id int64) error {
	blog, err := s.Get(ctx, 0, id)
	if err != nil {
		return err
	}
	return s.remove(ctx, adminID, blog)
}

// remove deletes the pictures first: while the blog is there, a retry can still find them.
// The log gets no title, since it outlives the author's account.
func (s *Blogs) remove(ctx context.Context, actorID int64, blog *model.Blog) error {
	if err := s.uploads.deleteOf(ctx, blog); err != nil {
		return err
	}
	return s.blogs.Delete(ctx, blog.ID, func(tx sqldb.GlobalTx) error {
		if actorID == blog.UserID {
			return nil
		}
		change := model.Change{ActorID: actorID, Subject: model.SubjectBlog, SubjectID: blog.ID, Action: model.ActionRemove}
		return s.log.Global(tx, change, map[string]int64{"userId": blog.UserID}, nil)
	})
}
