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
		if err := lockUser(r.db, tx, upload.UserID); err != nil {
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
	return sqldb.One[model.Upload](r.db.Read(ctx).Where("name = ? AND user_id = ?", name, userID), model.ErrUploadNotFound)
}

// InUse reports whether the uploader's blogs, or the shops that they may
// edit, show the picture. A stranger's link to it does not count.
func (r *Uploads) InUse(ctx context.Context, uploader *model.User, name string) (bool, error) {
	return sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) (bool, error) {
		used, err := sqldb.Exists(q.Table("tb_blog").Where("user_id = ? AND INSTR(images, ?) > 0", uploader.ID, name))
		if used || err != nil {
			return used, err
		}
		shops := q.Table("tb_shop").Where("INSTR(images, ?) > 0", name)
		if !uploader.Admin {
			shops = shops.Where("id IN (SELECT shop_id FROM tb_shop_staff WHERE user_id = ?)", uploader.ID)
		}
		return sqldb.Exists(shops)
	})
}

// Delete gives a picture's room back to its uploader.
func (r *Uploads) Delete(ctx context.Context, name string) error {
	return r.db.Write(ctx).Where("name = ?", name).Delete(&model.Upload{}).Error
}
