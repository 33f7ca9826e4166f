package account

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Tokens is the record of who is logged in. It holds only the hashes of tokens.
type Tokens struct{ db *sqldb.DB }

func NewTokens(db *sqldb.DB) *Tokens { return &Tokens{db} }

// Add stores new logins.
func (r *Tokens) Add(ctx context.Context, tokens []model.Token) error {
	return r.db.Write(ctx).Create(&tokens).Error
}

// Unexpired returns those of the tokens that exist and have not expired.
func (r *Tokens) Unexpired(ctx context.Context, hashes []string, now time.Time) ([]model.Token, error) {
	return sqldb.All[model.Token](r.db.Read(ctx).Where("hash IN ? AND expire_time > ?", hashes, now))
}

// Extend moves the tokens' expiry to until.
func (r *Tokens) Extend(ctx context.Context, hashes []string, until time.Time) error {
	return r.db.Write(ctx).Model(&model.Token{}).Where("hash IN ?", hashes).Update("expire_time", until).Error
}

// Delete ends logins.
func (r *Tokens) Delete(ctx context.Context, hashes []string) error {
	return r.db.Write(ctx).Where("hash IN ?", hashes).Delete(&model.Token{}).Error
}

// DeleteExpired removes at most limit tokens, and returns how many.
func (r *Tokens) DeleteExpired(ctx context.Context, now time.Time, limit int) (int, error) {
	var hashes []string
	err := r.db.Read(ctx).Model(&model.Token{}).Where("expire_time <= ?", now).Limit(limit).Pluck("hash", &hashes).Error
	if err != nil || len(hashes) == 0 {
		return 0, err
	}
	return len(hashes), r.db.Write(ctx).Where("hash IN ? AND expire_time <= ?", hashes, now).Delete(&model.Token{}).Error
}
