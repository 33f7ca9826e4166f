package notice

import (
	"context"
	"log/slog"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// site opens boards on one database, with a clock that moves only when the test sets it.
type site struct {
	now  time.Time
	open func() *Board
}

func newSite(t *testing.T) *site {
	db, err := sqldb.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.Migrate(t.Context())
	require.NoError(t, err)
	server, err := cache.StartEmbedded()
	require.NoError(t, err)
	t.Cleanup(server.Close)
	redis, err := cache.Open(t.Context(), server.Config, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	require.NoError(t, err)
	t.Cleanup(func() { _ = redis.Close() })

	s := &site{now: time.Now()}
	s.open = func() *Board {
		b, err := Open(t.Context(), db, redis, func() time.Time { return s.now })
		require.NoError(t, err)
		return b
	}
	return s
}

func logOut(t *testing.T, b *Board, hashes ...string) {
	require.NoError(t, b.db.InGlobal(t.Context(), func(tx *gorm.DB) error { return b.PostLogouts(tx, hashes) }))
}

func TestEveryLogoutIsReadHoweverManyThereAre(t *testing.T) {
	s := newSite(t)
	poster, reader := s.open(), s.open()
	hashes := make([]string, 2*perStatement+1)
	for i := range hashes {
		hashes[i] = strconv.Itoa(i)
	}
	logOut(t, poster, hashes...)
	logOut(t, poster, hashes[:2]...)
	require.NoError(t, reader.readNew(t.Context()))

	for _, hash := range hashes {
		require.True(t, reader.LoggedOut(hash), hash)
	}
	assert.False(t, reader.LoggedOut("another"))
	assert.Equal(t, Outage{}, reader.Outage())
}

func TestALogoutIsKeptUntilAMinuteAfterAnOutage(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	b := s.open()
	knownAfter := func(d time.Duration) bool {
		require.NoError(t, b.readNew(ctx))
		s.now = s.now.Add(d)
		require.NoError(t, b.forgetLogouts(ctx))
		assert.Equal(t, b.LoggedOut("hash"), s.open().LoggedOut("hash"), "memory and SQL")
		return b.LoggedOut("hash")
	}
	logOut(t, b, "hash")
	assert.True(t, knownAfter(50*time.Second))
	require.NoError(t, b.AnnounceOutage(ctx))
	assert.True(t, knownAfter(50*time.Second))
	assert.False(t, knownAfter(11*time.Second))
	assert.EqualValues(t, 2, s.open().Outage().Number, "a new instance must find the same cursors")
}

func TestBuyersDoNotWaitForANoticeThatStillHolds(t *testing.T) {
	s := newSite(t)
	b := s.open()
	require.NoError(t, b.AnnounceOutage(t.Context()))
	b.posting <- struct{}{} // a renewal that is stuck in SQL
	ended, cancel := context.WithCancel(t.Context())
	cancel()

	s.now = s.now.Add(4 * time.Second)
	assert.NoError(t, b.AnnounceOutage(ended))
	s.now = s.now.Add(time.Second)
	assert.ErrorIs(t, b.AnnounceOutage(ended), context.Canceled)
}

func TestAnOutageLastsWhileItIsAnnounced(t *testing.T) {
	s := newSite(t)
	poster, reader := s.open(), s.open()
	var numbers []int64
	for range 6 {
		require.NoError(t, poster.announce(t.Context(), repostAfter))
		require.NoError(t, reader.readNew(t.Context()))
		s.now = s.now.Add(time.Second)
		numbers = append(numbers, reader.Outage().Number)
	}
	assert.Equal(t, []int64{1, 1, 2, 2, 3, 3}, numbers)
	s.now = s.now.Add(7 * time.Second)
	assert.Equal(t, []Outage{{3, true}, {3, true}}, []Outage{reader.Outage(), s.open().Outage()})
	s.now = s.now.Add(time.Second)
	assert.Equal(t, []Outage{{3, false}, {3, false}}, []Outage{reader.Outage(), s.open().Outage()})
}
