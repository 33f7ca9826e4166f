package cache

import (
	"context"
	"io"
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
)

func TestARedisThatRelapsesIsTriedForLonger(t *testing.T) {
	now := time.Now()
	h := newHealth(func() time.Time { return now }, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	trial := func() time.Duration {
		h.markDown(io.EOF)
		h.noteProbe(nil)
		now = now.Add(time.Hour)
		h.noteProbe(io.EOF) // starts the trial again
		began := now
		for h.noteProbe(nil); !h.Up(); h.noteProbe(nil) {
			now = now.Add(probeEvery)
		}
		return now.Sub(began)
	}
	for _, seconds := range []float64{1, 2, 4, 8, 8} {
		assert.Equal(t, seconds, trial().Seconds())
	}
	now = now.Add(31 * time.Second)
	assert.Equal(t, time.Second, trial())

	for _, err := range []error{io.EOF, nil, io.EOF} {
		h.noteProbe(err)
	}
	assert.True(t, h.Up())
	h.noteProbe(io.EOF)
	assert.False(t, h.Up())
}

func TestOnlyAnOutageStopsTheUseOfRedis(t *testing.T) {
	server := miniredis.RunT(t)
	r, err := Open(t.Context(), config.Redis{Addrs: []string{server.Addr()}}, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	require.NoError(t, err)
	t.Cleanup(func() { _ = r.Close() })
	script := redis.NewScript("return redis.call('INCR', KEYS[1])")
	require.NoError(t, server.Set("text", "no number"))
	calls := []Call{{Keys: []string{"text"}}, {Keys: []string{"number"}}}

	replies := r.RunAll(t.Context(), script, calls)
	require.Error(t, replies[0].Err())
	assert.NotErrorIs(t, replies[0].Err(), ErrDown)
	assert.NoError(t, replies[1].Err())
	late, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	assert.ErrorIs(t, r.Client().Get(late, "number").Err(), context.DeadlineExceeded)
	require.True(t, r.Up())

	// A full Redis still runs a script that only reads.
	full := redis.NewScript(`if KEYS[1] == 'number' then return redis.error_reply('OOM command not allowed') end return 1`)
	require.NoError(t, full.Load(t.Context(), r.Client()).Err())
	for _, reply := range r.RunAll(t.Context(), full, calls) {
		assert.ErrorIs(t, reply.Err(), ErrDown)
	}
	sent := server.CommandCount()
	assert.ErrorIs(t, r.Client().Get(t.Context(), "number").Err(), ErrDown)
	assert.Equal(t, sent, server.CommandCount())
}

func TestASilentRedisDoesNotStopAStart(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	addrs := []string{silent.Addr().String()}
	for name, cfg := range map[string]config.Redis{
		"single": {Addrs: addrs}, "Sentinel": {Addrs: addrs, MasterName: "main"}, "Cluster": {Addrs: addrs, Cluster: true},
	} {
		r, err := Open(t.Context(), cfg, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
		require.NoError(t, err, name)
		assert.False(t, r.Up(), name)
		require.NoError(t, r.Close())
	}
}
