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

// revoke leaves tombstones, which act at once. If Redis misses them, it waits until the
// tokens' notices have spread instead, since other instances may still reach Redis.
func (r *Revoker) revoke(ctx context.Context, hashes []string) error {
	if len(hashes) == 0 || r.cache.AddTombstones(ctx, hashes) == nil {
		return nil
	}
	turns.End(ctx)
	return r.notices.AwaitSpread(ctx)
}
