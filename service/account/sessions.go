package account

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/notice"
	"github.com/voucherd/voucherd/service/stage"
)

// maxTokenLength refuses junk before it costs a lookup.
const maxTokenLength = 64

// Sessions starts and ends logins, and turns their tokens into users.
type Sessions struct {
	tokens   *accountrepo.Tokens
	cache    *accountrepo.TokenCache
	notices  *notice.Board
	extender *Extender
	revoker  *Revoker
	clock    model.Clock
	logins   *batch.Batcher[stage.None, model.Phone, string]
	// Two stages, so that a slow SQL store does not hold up tokens that Redis knows.
	fromCache, fromSQL *batch.Batcher[stage.None, string, int64]
}

func NewSessions(tokens *accountrepo.Tokens, cache *accountrepo.TokenCache, notices *notice.Board, issuer *Issuer, extender *Extender,
	revoker *Revoker, stages *stage.Set, clock model.Clock,
) *Sessions {
	s := &Sessions{tokens: tokens, cache: cache, notices: notices, extender: extender, revoker: revoker, clock: clock}
	s.logins = stage.New(stages, "login", func(ctx context.Context, _ stage.None, phones []model.Phone, secrets []string) error {
		issued, err := issuer.issue(ctx, phones, secrets)
		if err == nil {
			cache.Remember(ctx, issued) // they are about to be used
		}
		return err
	})
	s.fromCache = stage.New(stages, "token_cache", func(ctx context.Context, _ stage.None, hashes []string, users []int64) error {
		err := cache.Users(ctx, hashes, users)
		for i, hash := range hashes {
			if users[i] > 0 && notices.LoggedOut(hash) {
				users[i] = accountrepo.NotCached
			}
		}
		return err
	})
	s.fromSQL = stage.New(stages, "token_sql", s.lookUpInSQL)
	return s
}

// start returns a new token for the phone's user, whom it creates if need be.
func (s *Sessions) start(ctx context.Context, phone model.Phone) (string, error) {
	token, err := s.logins.Do(ctx, stage.None{}, phone)
	if err == nil && token == "" {
		return "", model.ErrBanned
	}
	return token, err
}

// UserID returns whose token it is, or model.ErrUnauthorized.
func (s *Sessions) UserID(ctx context.Context, token string) (int64, error) {
	if token == "" || len(token) > maxTokenLength {
		return 0, model.ErrUnauthorized
	}
	hash := hashToken(token)
	id, err := s.fromCache.Do(ctx, stage.None{}, hash)
	if err == nil && id == accountrepo.NotCached {
		id, err = s.fromSQL.Do(ctx, stage.None{}, hash)
	}
	if err == nil && id <= 0 {
		return 0, model.ErrUnauthorized
	}
	return id, err
}

// lookUpInSQL also has the life of the tokens that it finds extended, and caches them.
func (s *Sessions) lookUpInSQL(ctx context.Context, _ stage.None, hashes []string, users []int64) error {
	now := s.clock.Now()
	tokens, err := s.tokens.Unexpired(ctx, hashes, now)
	if err != nil || len(tokens) == 0 {
		return err
	}
	byHash := make(map[string]int64, len(tokens))
	for _, t := range tokens {
		byHash[t.Hash] = t.UserID
	}
	for i, hash := range hashes {
		users[i] = byHash[hash]
	}
	if err := s.extender.noteUse(ctx, tokens, now); err != nil {
		return err
	}
	s.cache.Remember(ctx, tokens)
	return nil
}

// discard deletes a token that nobody was told, and which would do no harm if it stayed.
func (s *Sessions) discard(ctx context.Context, token string) {
	_ = s.tokens.Discard(ctx, hashToken(token))
}

// Logout ends a login on every instance at once.
func (s *Sessions) Logout(ctx context.Context, token string) error {
	hash := hashToken(token)
	// SQL first: a tombstone alone would let the token come back when it expires.
	if err := s.tokens.End(ctx, hash, s.notices); err != nil {
		return err
	}
	return s.revoker.revoke(ctx, []string{hash})
}
