package sqldb

import "context"

// StoredValue returns a value that the server keeps for itself in tb_setting, or "".
func (db *DB) StoredValue(ctx context.Context, name string) (string, error) {
	var value string
	err := db.Write(ctx).Raw("SELECT value FROM tb_setting WHERE name = ?", name).Scan(&value).Error
	return value, err
}

// StoreValueOnce stores value unless the name already has one, and returns whichever is stored.
func (db *DB) StoreValueOnce(ctx context.Context, name, value string) (string, error) {
	if err := db.Write(ctx).Exec(db.InsertIgnore()+" INTO tb_setting (name, value) VALUES (?, ?)", name, value).Error; err != nil {
		return "", err
	}
	return db.StoredValue(ctx, name)
}
