package account

import (
	"context"

	"github.com/voucherd/voucherd/pkg/turns"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/notice"
)

// Revoker keeps Redis from vouching for tokens that SQL has deleted.
type Revoker struct {
	cache   *accountrepo.TokenCache
	notices *notice.Board
}

func NewRevoker(cache *accountrepo.TokenCache, notices *notice.Board) *Revoker {
	return &Revoker{cache, notices}
}

// revoke leaves tombstones, which act at once, and notices, which hold when Redis misses or loses a tombstone.
func (r *Revoker) revoke(ctx context.Context, hashes []string) error {
	if len(hashes) == 0 {
		return nil
	}
	missed := r.cache.AddTombstones(ctx, hashes)
	if err := r.notices.PostLogouts(ctx, hashes); err != nil || missed == nil {
		return err
	}
	turns.End(ctx)
	return r.notices.AwaitSpread(ctx) // other instances may still reach Redis
}
