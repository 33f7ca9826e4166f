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

// Add stores the logins that issue gives the phones' users, whom it creates as Users.Ensure does. issue may run more than once.
// The users are locked meanwhile, so a ban, a deletion or a change of phone either comes first, or finds the login and ends it.
// For users who exist that takes two round trips. Those locks are brief, so it stays off the pool that stalled sales can fill.
func (r *Tokens) Add(ctx context.Context, phones []model.Phone, newUser func(model.Phone) model.User, issue func(map[model.Phone]Holder) []model.Token) error {
	return r.db.InBatch(ctx, nil, false, func(tx *sqldb.ShopsTx) error {
		holders, err := signUp{r.db, tx.Query(), tx.Query(), r.db.ForUpdate()}.ensure(phones, newUser)
		if err != nil {
			return err
		}
		if tokens := issue(holders); len(tokens) > 0 {
			tx.DeferToCommit(sqldb.Insert("tb_user_token", "hash, user_id, expire_time", tokens, func(args []any, t *model.Token) []any {
				return append(args, t.Hash, t.UserID, t.ExpireTime)
			}))
		}
		return nil
	})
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

// tokensPerPage bounds one statement for a user with very many logins.
const tokensPerPage = 500

// EndOthers ends all logins of a locked user but the one with the hash kept, posts their notices, and returns their hashes.
func (r *Tokens) EndOthers(tx sqldb.GlobalTx, userID int64, kept string, notices *notice.Board) (ended []string, err error) {
	for {
		hashes, err := sqldb.Column[string](tx.Query().Model(&model.Token{}).Where("user_id = ? AND hash <> ?", userID, kept).Limit(tokensPerPage), "hash")
		if err != nil {
			return nil, err
		}
		if len(hashes) == 0 {
			return ended, notices.PostLogouts(tx.Query(), ended)
		}
		if err := tx.Query().Where("hash IN ?", hashes).Delete(&model.Token{}).Error; err != nil {
			return nil, err
		}
		ended = append(ended, hashes...)
	}
}

// Exists reports whether a login has not been ended.
func (r *Tokens) Exists(tx sqldb.GlobalTx, hash string) (bool, error) {
	return sqldb.Exists(tx.Query().Model(&model.Token{}).Where("hash = ?", hash))
}

// Put stores one token.
func (r *Tokens) Put(tx sqldb.GlobalTx, token model.Token) error {
	return tx.Query().Create(&token).Error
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
