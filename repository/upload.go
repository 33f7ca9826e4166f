package repository

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
)

// AddUpload records a picture if the user's quota has room for it.
func (db *DB) AddUpload(ctx context.Context, upload model.Upload) error {
	return db.transact(ctx, func(tx *gorm.DB) error {
		if err := db.lockUser(tx, upload.UserID); err != nil {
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

// Upload returns one of the user's own pictures.
func (db *DB) Upload(ctx context.Context, userID int64, name string) (*model.Upload, error) {
	return one[model.Upload](db.read(ctx).Where("name = ? AND user_id = ?", name, userID), model.ErrUploadNotFound)
}

// UploadInUse reports whether the uploader's blogs, or the shops that they may
// edit, show the picture. A stranger cannot pin it by linking to it.
func (db *DB) UploadInUse(ctx context.Context, uploader *model.User, name string) (bool, error) {
	used, err := exists(db.report(ctx).Table("tb_blog").Where("user_id = ? AND INSTR(images, ?) > 0", uploader.ID, name))
	if used || err != nil {
		return used, err
	}
	shops := db.report(ctx).Table("tb_shop").Where("INSTR(images, ?) > 0", name)
	if !uploader.Admin {
		shops = shops.Where("id IN (SELECT shop_id FROM tb_shop_staff WHERE user_id = ?)", uploader.ID)
	}
	return exists(shops)
}

// DeleteUpload gives a picture's room back to its uploader.
func (db *DB) DeleteUpload(ctx context.Context, name string) error {
	return db.write(ctx).Where("name = ?", name).Delete(&model.Upload{}).Error
}
