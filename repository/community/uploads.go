package community

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Uploads is the record of who uploaded which picture. The files are in a Folder.
type Uploads struct{ db *sqldb.DB }

func NewUploads(db *sqldb.DB) *Uploads { return &Uploads{db} }

// Add records a picture if the user's quota has room for it.
func (r *Uploads) Add(ctx context.Context, upload model.Upload) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		if _, err := lockUser(tx, upload.UserID); err != nil {
			return err
		}
		var usage model.Usage
		err := tx.Raw("SELECT COUNT(*) AS files, COALESCE(SUM(size), 0) AS bytes FROM tb_upload WHERE user_id = ?", upload.UserID).Scan(&usage).Error
		if err != nil {
			return err
		}
		if err := usage.Admit(upload.Size); err != nil {
			return err
		}
		return tx.Create(&upload).Error
	})
}

// Get returns one of the user's own pictures.
func (r *Uploads) Get(ctx context.Context, userID int64, name string) (*model.Upload, error) {
	return ownUpload(r.db.Read(ctx), userID, name)
}

func ownUpload(q *gorm.DB, userID int64, name string) (*model.Upload, error) {
	return sqldb.One[model.Upload](q.Where("name = ? AND user_id = ?", name, userID), model.ErrUploadNotFound)
}

// Of returns the names of a user's pictures. The quota bounds them.
func (r *Uploads) Of(ctx context.Context, userID int64) ([]string, error) {
	return sqldb.Column[string](r.db.Read(ctx).Model(&model.Upload{}).Where("user_id = ?", userID), "name")
}

// InUse reports whether the uploader's blogs, or the shops and categories that they may
// edit, show the picture. A stranger's link to it does not count, nor does the blog exceptBlog.
func (r *Uploads) InUse(ctx context.Context, uploader *model.User, name string, exceptBlog int64) (bool, error) {
	return sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) (bool, error) {
		used, err := sqldb.Exists(q.Table("tb_blog").Where("user_id = ? AND id <> ? AND INSTR(images, ?) > 0", uploader.ID, exceptBlog, name))
		switch {
		case used || err != nil:
			return used, err
		case uploader.Admin:
			return onSite(q, name)
		}
		return sqldb.Exists(shopsShowing(q, name).Where("id IN (SELECT shop_id FROM tb_shop_staff WHERE user_id = ?)", uploader.ID))
	})
}

// OnSite reports whether any shop or category shows the picture.
func (r *Uploads) OnSite(ctx context.Context, name string) (bool, error) {
	return sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) (bool, error) { return onSite(q, name) })
}

func onSite(q *gorm.DB, name string) (bool, error) {
	if used, err := sqldb.Exists(shopsShowing(q, name)); used || err != nil {
		return used, err
	}
	return sqldb.Exists(q.Table("tb_shop_type").Where("INSTR(icon, ?) > 0", name))
}

func shopsShowing(q *gorm.DB, name string) *gorm.DB {
	return q.Table("tb_shop").Where("INSTR(images, ?) > 0", name)
}

// Delete gives a picture's room back to its uploader, if removeFile succeeds. That gets the
// uploader's icon, which cannot change meanwhile. The file goes first, so that a retry can finish what a fault left half done.
func (r *Uploads) Delete(ctx context.Context, userID int64, name string, removeFile func(icon string) error) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		var icon string
		if err := tx.Raw("SELECT icon FROM tb_user WHERE id = ?"+r.db.ForUpdate(), userID).Scan(&icon).Error; err != nil {
			return err
		}
		if err := removeFile(icon); err != nil {
			return err
		}
		return tx.Where("name = ?", name).Delete(&model.Upload{}).Error
	})
}
