package account

import (
	"context"
	"errors"

	"github.com/voucherd/voucherd/pkg/turns"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/notice"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Revoker ends logins on every instance at once: it keeps Redis from vouching for tokens that SQL has deleted.
type Revoker struct {
	users   *accountrepo.Users
	tokens  *accountrepo.Tokens
	cache   *accountrepo.TokenCache
	notices *notice.Board
}

func NewRevoker(users *accountrepo.Users, tokens *accountrepo.Tokens, cache *accountrepo.TokenCache, notices *notice.Board) *Revoker {
	return &Revoker{users, tokens, cache, notices}
}

// endLogins ends all logins of a locked user but that of keptToken, which may be "".
type endLogins func(userID int64, keptToken string) error

// inTx runs a change of an account in a transaction, and then revokes the logins that it has ended.
func (r *Revoker) inTx(ctx context.Context, change func(sqldb.GlobalTx, endLogins) error) error {
	var ended []string
	err := r.users.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		ended = nil
		return change(tx, func(userID int64, keptToken string) (err error) {
			ended, err = r.tokens.EndOthers(tx, userID, hashToken(keptToken), r.notices)
			return err
		})
	})
	if err != nil && !errors.Is(err, sqldb.ErrUnknownOutcome) {
		return err
	}
	// Also if the caller has hung up, or after a failed COMMIT, which may have taken effect.
	return errors.Join(err, r.revoke(context.WithoutCancel(ctx), ended))
}

// revoke leaves tombstones, which act at once. If Redis misses them, it waits until the
// tokens' notices have spread instead, since other instances may still reach Redis.
func (r *Revoker) revoke(ctx context.Context, hashes []string) error {
	if len(hashes) == 0 || r.cache.AddTombstones(ctx, hashes) == nil {
		return nil
	}
	turns.End(ctx)
	return r.notices.AwaitSpread(ctx)
}
