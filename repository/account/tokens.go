package account

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/notice"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Tokens is the record of who is logged in. It holds only the hashes of tokens.
type Tokens struct{ db *sqldb.DB }

func NewTokens(db *sqldb.DB) *Tokens { return &Tokens{db} }

// Add stores new logins.
func (r *Tokens) Add(ctx context.Context, tokens []model.Token) error {
	args := make([]any, 0, 3*len(tokens))
	for _, t := range tokens {
		args = append(args, t.Hash, t.UserID, t.ExpireTime)
	}
	return r.db.Write(ctx).Exec("INSERT INTO tb_user_token (hash, user_id, expire_time) VALUES "+repeated("(?,?,?)", len(tokens)), args...).Error
}

// Unexpired returns those of the tokens that exist and have not expired.
func (r *Tokens) Unexpired(ctx context.Context, hashes []string, now time.Time) ([]model.Token, error) {
	tokens, err := readIn(ctx, r.db, "SELECT hash, user_id, expire_time FROM tb_user_token WHERE hash", hashes,
		func(t *model.Token) []any { return []any{&t.Hash, &t.UserID, &t.ExpireTime} })
	return slices.DeleteFunc(tokens, func(t model.Token) bool { return !t.ExpireTime.After(now) }), err
}

// Extend makes the tokens last at least until the given time.
func (r *Tokens) Extend(ctx context.Context, hashes []string, until time.Time) error {
	return r.db.Write(ctx).Exec("UPDATE tb_user_token SET expire_time = CASE WHEN expire_time < ? THEN ? ELSE expire_time END WHERE hash IN ?",
		until, until, hashes).Error
}

// End ends a login, and posts its notice in the same transaction.
func (r *Tokens) End(ctx context.Context, hash string, notices *notice.Board) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		if err := tx.Where("hash = ?", hash).Delete(&model.Token{}).Error; err != nil {
			return err
		}
		return notices.PostLogouts(tx, []string{hash})
	})
}

// Discard deletes a token that nobody was told.
func (r *Tokens) Discard(ctx context.Context, hash string) error {
	return r.db.Write(ctx).Where("hash = ?", hash).Delete(&model.Token{}).Error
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
