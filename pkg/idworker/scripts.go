package idworker

import "github.com/redis/go-redis/v9"

// Every script takes one day's keys: the counter, then the day's state. The state is
// a hash of these fields:
//
//	second    the last second used, below which no ID is issued
//	run       a random name for the counter's life since it last (re)started
//	closed    set once a later day has been opened
//	fallback  how many fallback IDs the counter includes, if any
//
// The client may send a script again after a lost reply. That leaves a gap in
// the counter, or starts a day one second late, and does nothing worse.

// keyLifetime keeps a day's count for comparison with the same day next year.
const keyLifetime = 400 * 24 * 60 * 60

// The outcomes of incrementScript.
const (
	incremented = "incremented"
	wrongDay    = "wrong day"
	lost        = "lost"
	full        = "full"
)

// incrementScript adds n to the counter, and replies {outcome, second, counter, run}.
// lastSecond, lastCounter and lastRun are the caller's last increment of that day, if it has one.
// wish is another floor, which counts only up to maxLead seconds ahead of the clock.
var incrementScript = redis.NewScript(`
local n, limit, from, to = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local floor, lastSecond, lastCounter, lastRun = tonumber(ARGV[5]), tonumber(ARGV[6]), tonumber(ARGV[7]), ARGV[8]
local state = redis.call('HMGET', KEYS[2], 'second', 'run')
local usedSecond, run = tonumber(state[1] or 0), state[2] or ''
local now, wish, maxLead = tonumber(redis.call('TIME')[1]), tonumber(ARGV[9]), tonumber(ARGV[10])
local second = math.max(now, usedSecond, floor)
if wish <= now + maxLead then second = math.max(second, wish) end
local counter = tonumber(redis.call('GET', KEYS[1]) or -1)
local lost = not counter or counter < 0 or run == '' or (run == lastRun and counter < lastCounter)
if not lost and run ~= lastRun then
  -- Another run's IDs can be lower than the caller's within one second.
  second = math.max(second, lastSecond + 1)
end
if second < from or second >= to then return {'wrong day', second, 0, run} end
if lost then return {'lost', second, 0, run} end
if counter + n > limit then return {'full', second, counter, run} end
if second > usedSecond then redis.call('HSET', KEYS[2], 'second', second) end
return {'incremented', second, redis.call('INCRBY', KEYS[1], ARGV[1]), run}
`)

// closeScript moves a day's last second past its end, which sends a caller on to the
// later day even if the clock steps back. It replies 1 if the day was in use
// and still open: a sign that Redis has lost nothing.
var closeScript = redis.NewScript(`
local second, lifetime = ARGV[1], ARGV[2]
if tonumber(redis.call('HGET', KEYS[2], 'second') or 0) < tonumber(second) then
  redis.call('HSET', KEYS[2], 'second', second)
end
local first = redis.call('HSETNX', KEYS[2], 'closed', 1)
redis.call('EXPIRE', KEYS[2], lifetime)
return first * redis.call('EXISTS', KEYS[1])
`)

// openScript starts a new run of the counter, unless another worker has done
// so since the caller saw lostRun. It never lowers the counter or the last second.
// count includes fallback IDs. A counter that is there gains those that it has not been told of.
var openScript = redis.NewScript(`
local count, floor, unused, lostRun, newRun, lifetime = ARGV[1], tonumber(ARGV[2]), ARGV[3] == '1', ARGV[4], ARGV[5], ARGV[6]
local state = redis.call('HMGET', KEYS[2], 'second', 'run', 'fallback')
local counter = tonumber(redis.call('GET', KEYS[1]) or 'none')
local untold = tonumber(ARGV[7]) - tonumber(state[3] or 0)
if untold > 0 then
  redis.call('HSET', KEYS[2], 'fallback', ARGV[7])
  if counter and counter >= 0 and state[2] then counter = redis.call('INCRBY', KEYS[1], untold) end
end
if not counter or counter < tonumber(count) then redis.call('SET', KEYS[1], count) end
if not counter or not state[2] or state[2] == lostRun then
  local second = math.max(tonumber(redis.call('TIME')[1]), tonumber(state[1] or 0), floor)
  if counter or state[2] or not unused then second = second + 1 end
  redis.call('HSET', KEYS[2], 'second', second, 'run', newRun)
end
redis.call('EXPIRE', KEYS[1], lifetime)
return redis.call('EXPIRE', KEYS[2], lifetime)
`)

// timeScript reads the clock of the node that has the day's keys.
var timeScript = redis.NewScript(`return tonumber(redis.call('TIME')[1])`)
