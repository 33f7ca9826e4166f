package community

import (
	"context"
	"errors"
	"strings"

	"github.com/voucherd/voucherd/model"
)

// Delete removes one of the user's own pictures, unless it is on show.
func (s *Uploads) Delete(ctx context.Context, userID int64, name string) error {
	upload, err := s.uploads.Get(ctx, userID, model.UploadName(name))
	if err != nil {
		return err
	}
	return s.deleteUnlessShown(ctx, userID, upload.Name, 0)
}

// deleteOf removes the pictures of a blog that its author uploaded, but for those that are on show elsewhere.
func (s *Uploads) deleteOf(ctx context.Context, blog *model.Blog) error {
	names, err := s.uploads.Of(ctx, blog.UserID)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !strings.Contains(blog.Images, name) {
			continue
		}
		if err := s.deleteUnlessShown(ctx, blog.UserID, name, blog.ID); err != nil && !errors.Is(err, errUploadInUse) {
			return err
		}
	}
	return nil
}

func (s *Uploads) deleteUnlessShown(ctx context.Context, userID int64, name string, exceptBlog int64) error {
	uploader, err := s.people.User(ctx, userID)
	if err != nil {
		return err
	}
	used, err := s.uploads.InUse(ctx, uploader, name, exceptBlog)
	if err != nil {
		return err
	}
	if used {
		return errUploadInUse
	}
	return s.uploads.Delete(ctx, userID, name, func(icon string) error {
		if icon == model.ImagePrefix+name {
			return errUploadInUse
		}
		return s.folder.Remove(name)
	})
}

// Erase removes a deleted user's pictures. One that a shop or a category shows keeps its file, and is nobody's upload.
func (s *Uploads) Erase(ctx context.Context, userID int64) error {
	names, err := s.uploads.Of(ctx, userID)
	if err != nil {
		return err
	}
	for _, name := range names {
		kept, err := s.uploads.OnSite(ctx, name)
		if err != nil {
			return err
		}
		err = s.uploads.Delete(ctx, userID, name, func(string) error {
			if kept {
				return nil
			}
			return s.folder.Remove(name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
