package idworker

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNewDayStartsItsOwnCounterInTheTrueSecond(t *testing.T) {
	shanghai, err := time.LoadLocation("Asia/Shanghai")
	require.NoError(t, err)
	turn := time.Date(2026, 11, 12, 0, 0, 0, 0, shanghai)
	server, client := ownRedis(t, turn.Add(-time.Hour))
	w := newWorker(t, client, Options{Zone: shanghai})
	next(t, w, "order")

	server.SetTime(turn.Add(-time.Millisecond))
	assert.Equal(t, Floor(turn.Add(-time.Second))|2, next(t, w, "order"))
	server.SetTime(turn)
	assert.Equal(t, Floor(turn)|1, next(t, w, "order"))
	server.CheckGet(t, "icr:order:2026:11:11", "2")
	server.CheckGet(t, "icr:order:2026:11:12", "1")
	assert.EqualValues(t, 1, count(t, w, "order", turn.UTC()))
}

func TestDaysFollowDaylightSaving(t *testing.T) {
	for _, c := range []struct {
		zone, from string
		hours      float64
	}{
		{"America/New_York", "2026-03-08T00:00:00-05:00", 23},
		{"America/New_York", "2026-11-01T00:00:00-04:00", 25},
		{"America/Havana", "2026-03-08T01:00:00-04:00", 23}, // has no midnight
		{"America/Havana", "2026-11-01T00:00:00-04:00", 25}, // has two
		{"America/Santiago", "2026-04-04T00:00:00-03:00", 25},
		{"Australia/Lord_Howe", "2026-10-04T00:00:00+10:30", 23.5},
	} {
		t.Run(c.zone+" "+c.from, func(t *testing.T) {
			zone, err := time.LoadLocation(c.zone)
			require.NoError(t, err)
			start, err := time.Parse(time.RFC3339, c.from)
			require.NoError(t, err)
			end := start.Add(time.Duration(c.hours * float64(time.Hour)))

			var asked []string
			server, client := ownRedis(t, start.Add(12*time.Hour))
			w := newWorker(t, client, Options{Zone: zone, Recount: func(_ context.Context, _ string, from, to time.Time) (int64, error) {
				asked = append(asked, from.Format(time.RFC3339), to.Sub(from).String())
				return 0, nil
			}})
			next(t, w, "order")
			server.SetTime(end.Add(-time.Second))
			assert.EqualValues(t, 2, sequence(next(t, w, "order")))
			assert.Equal(t, []string{c.from, end.Sub(start).String()}, asked)
			server.SetTime(end)
			assert.Equal(t, Floor(end)|1, next(t, w, "order"))
		})
	}
}

func TestClockSteppingBackKeepsIDsRising(t *testing.T) {
	for name, now := range map[string]time.Time{"at noon": noon, "across midnight": midnight} {
		t.Run(name, func(t *testing.T) {
			server, client := ownRedis(t, now.Add(-time.Minute))
			opts := Options{Key: testKey}
			busy, idle := newWorker(t, client, opts), newWorker(t, client, opts)
			ids := []int64{next(t, idle, "order"), next(t, busy, "order")}
			server.SetTime(now.Add(time.Second))
			ids = append(ids, next(t, busy, "order"))

			server.SetTime(now.Add(-time.Second))
			for _, w := range []*Worker{newWorker(t, client, opts), idle, busy} {
				id := next(t, w, "order")
				assert.Equal(t, now.Add(time.Second), Time(id))
				ids = append(ids, id)
			}
			assert.IsIncreasing(t, ids)
		})
	}
}

func TestClockSteppingBackIntoADayWithoutIDs(t *testing.T) {
	server, client := ownRedis(t, midnight)
	first := next(t, newWorker(t, client, Options{}), "order")
	server.SetTime(midnight.Add(-2 * time.Second))
	assert.Equal(t, first+1, next(t, newWorker(t, client, Options{}), "order"))
}

func TestClockSteppingBackSeveralDays(t *testing.T) {
	server, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{})
	next(t, w, "order")
	server.SetTime(noon.AddDate(0, 0, 3))
	ahead := next(t, w, "order")
	server.SetTime(noon)
	assert.Equal(t, ahead+1, next(t, newWorker(t, client, Options{}), "order"))
}

func TestClusterNodesMayDisagreeAboutMidnight(t *testing.T) {
	server, client := ownRedis(t, noon)
	client.AddHook(hook(func(ctx context.Context, cmd redis.Cmder, send redis.ProcessHook) error {
		// Each day's node believes that it is the other day.
		if args := cmd.Args(); len(args) > 3 && args[3] == "icr:order:2026:11:12" {
			server.SetTime(midnight.Add(-time.Second))
		} else {
			server.SetTime(midnight)
		}
		return send(ctx, cmd)
	}))
	a, b := newWorker(t, client, Options{}), newWorker(t, client, Options{})
	assert.IsIncreasing(t, []int64{Floor(midnight), next(t, a, "order"), next(t, b, "order"), next(t, a, "order")})
}
