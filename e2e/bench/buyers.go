package main

import (
	"crypto/sha256"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	firstPhone = 13100000000
	// tokenLife is how long voucherd's tokens last from their last use.
	tokenLife = 7 * 24 * time.Hour
	// redisStep is how many keys go to Redis at once.
	redisStep = 5000
)

type buyer struct {
	id           int64
	phone, token string
}

// people is a site's buyers, who are made at their first use.
type people struct {
	dayOld, fresh []buyer // the same users in the same random order, with different tokens
	cached        bool    // Redis has the day-old tokens
	strangers     int     // phones without an account that have been given out
}

// logInAll gives each buyer a new token.
func (s *site) logInAll() []buyer {
	tokens := strings.Fields(s.voucherd("token", strconv.Itoa(firstPhone), "--count", strconv.Itoa(s.buyers)))
	buyers := make([]buyer, s.buyers)
	for i, id := range column[int64](s, "SELECT id FROM tb_user WHERE phone LIKE '131%' ORDER BY phone") {
		buyers[i] = buyer{id, strconv.Itoa(firstPhone + i), tokens[i]}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(buyers), func(i, j int) { buyers[i], buyers[j] = buyers[j], buyers[i] })
	return buyers
}

// knownBuyers have accounts, and tokens that were a day old before their first use.
func (s *site) knownBuyers() []buyer {
	if s.people.dayOld == nil {
		s.people.dayOld = s.logInAll()
		s.ageTokens()
	}
	return s.people.dayOld
}

// ageTokens makes all tokens a day old. Using one makes it new again.
func (s *site) ageTokens() {
	s.exec("UPDATE tb_user_token SET expire_time = %s WHERE expire_time > %[1]s", s.literal(s.began.Add(tokenLife-24*time.Hour)))
}

// cachedBuyers have their tokens in Redis, as after any request. These keys never expire, so no case meets a miss halfway.
func (s *site) cachedBuyers() []buyer {
	buyers := s.knownBuyers()
	if !s.people.cached {
		for some := range slices.Chunk(buyers, redisStep) {
			pairs := make([]any, 0, 2*len(some))
			for _, b := range some {
				pairs = append(pairs, tokenKey(b.token), b.id)
			}
			check(s.redis.MSet(s.ctx, pairs...).Err())
		}
		s.people.cached = true
	}
	return buyers
}

// dayOldBuyers have not been seen for a day, so only SQL knows their tokens.
func (s *site) dayOldBuyers() []buyer {
	buyers := s.knownBuyers()
	s.ageTokens()
	s.forgetTokens(buyers)
	s.people.cached = false
	return buyers
}

// freshBuyers have tokens that only SQL knows, and that are too new to need extending.
func (s *site) freshBuyers() []buyer {
	if s.knownBuyers(); s.people.fresh == nil {
		s.people.fresh = s.logInAll()
	}
	expiry := s.literal(time.Now().Add(tokenLife))
	s.insert("UPDATE tb_user_token SET expire_time = "+expiry+" WHERE hash IN (%s)", s.buyers, func(i int) string {
		return "'" + hashToken(s.people.fresh[i].token) + "'"
	})
	s.forgetTokens(s.people.fresh)
	return s.people.fresh
}

func (s *site) forgetTokens(buyers []buyer) {
	if s.kind == siteEmbedded {
		s.restart()
		return
	}
	for some := range slices.Chunk(buyers, redisStep) {
		keys := make([]string, len(some))
		for i, b := range some {
			keys[i] = tokenKey(b.token)
		}
		check(s.redis.Del(s.ctx, keys...).Err())
	}
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:16])
}

func tokenKey(token string) string { return "login:token:" + hashToken(token) }

// halfStrangers are people about to log in. Every other one has no account yet.
func (s *site) halfStrangers(count int) []buyer {
	const firstStranger = 13500000000
	buyers := slices.Clone(s.knownBuyers()[:count])
	for i := 0; i < count; i += 2 {
		s.people.strangers++
		// The factor scatters the phones over their index, and repeats none.
		buyers[i] = buyer{phone: strconv.Itoa(firstStranger + s.people.strangers*7_919_993%100_000_000)}
	}
	return buyers
}

const loginCode = "246810"

// sendCodes stores a login code for each buyer, as if it had gone out by SMS.
func (s *site) sendCodes(buyers []buyer) {
	for some := range slices.Chunk(buyers, redisStep) {
		must(s.redis.Pipelined(s.ctx, func(pipe redis.Pipeliner) error {
			for _, b := range some {
				key := "login:code:" + b.phone
				pipe.Del(s.ctx, key)
				pipe.HSet(s.ctx, key, "code", loginCode, "guesses", 5, "saved", "bench")
				pipe.Expire(s.ctx, key, 2*time.Minute)
			}
			return nil
		}))
	}
}
