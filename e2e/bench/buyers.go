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
	day        = 24 * time.Hour
	firstPhone = 13100000000
	// tokenLife is how long voucherd's tokens last from their last use.
	tokenLife = 7 * day
	// redisStep is how many keys go to Redis at once.
	redisStep = 5000
)

type buyer struct {
	id           int64
	phone, token string
}

// people is a site's buyers, who are made at their first use.
type people struct {
	buyers    []buyer // in random order
	cached    bool    // Redis has their tokens
	strangers int     // phones without an account that have been given out
}

// knownBuyers have accounts, and tokens that are a day old.
func (s *site) knownBuyers() []buyer {
	if s.people.buyers != nil {
		return s.people.buyers
	}
	tokens := strings.Fields(s.voucherd("token", strconv.Itoa(firstPhone), "--count", strconv.Itoa(s.buyers)))
	buyers := make([]buyer, s.buyers)
	for i, id := range column[int64](s, "SELECT id FROM tb_user WHERE phone LIKE '131%' ORDER BY phone") {
		buyers[i] = buyer{id, strconv.Itoa(firstPhone + i), tokens[i]}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(buyers), func(i, j int) { buyers[i], buyers[j] = buyers[j], buyers[i] })
	s.people.buyers = buyers
	s.setTokenAge(day)
	return buyers
}

// setTokenAge rewrites the tokens that are more than half an hour off the age. Using an old token makes it new.
func (s *site) setTokenAge(age time.Duration) {
	const slack = time.Hour / 2
	expiry := time.Now().Add(tokenLife - age)
	s.exec("UPDATE tb_user_token SET expire_time = %s WHERE expire_time NOT BETWEEN %s AND %s",
		s.literal(expiry), s.literal(expiry.Add(-slack)), s.literal(expiry.Add(slack)))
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

// returningBuyers were last seen so long ago, and only SQL knows their tokens.
func (s *site) returningBuyers(age time.Duration) []buyer {
	buyers := s.knownBuyers()
	s.setTokenAge(age)
	s.people.cached = false
	if s.kind == siteEmbedded {
		return buyers // its Redis is emptied by the restart that follows each case
	}
	for some := range slices.Chunk(buyers, redisStep) {
		keys := make([]string, len(some))
		for i, b := range some {
			keys[i] = tokenKey(b.token)
		}
		check(s.redis.Del(s.ctx, keys...).Err())
	}
	return buyers
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:16])
}

func tokenKey(token string) string { return "login:token:" + hashToken(token) }

// newcomers are other people than the known buyers, and have just logged in.
func (s *site) newcomers(count int) []buyer {
	var buyers []buyer
	for token := range strings.FieldsSeq(s.voucherd("token", "13200000000", "--count", strconv.Itoa(count))) {
		buyers = append(buyers, buyer{token: token})
	}
	return buyers
}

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
