package repository

import "context"

// Setting returns a value that the service keeps for itself, or "".
func (db *DB) Setting(ctx context.Context, name string) (string, error) {
	var value string
	err := db.write(ctx).Raw("SELECT value FROM tb_setting WHERE name = ?", name).Scan(&value).Error
	return value, err
}

// SettleSetting stores value unless the setting has one, and returns the one that stands.
func (db *DB) SettleSetting(ctx context.Context, name, value string) (string, error) {
	if err := db.write(ctx).Exec(db.insertIgnore()+" INTO tb_setting (name, value) VALUES (?, ?)", name, value).Error; err != nil {
		return "", err
	}
	return db.Setting(ctx, name)
}
