// Package idworker issues unique, increasing 64-bit IDs from Redis.
//
//	0 | 31 bits: seconds since 2022-01-01T00:00:00Z | 32 bits: sequence
//
// The sequence is the counter icr:<prefix>:<yyyy:MM:dd>, one for each business
// day, plus a secret offset if a key is given. Second and day come from Redis's
// clock, so the hosts' clocks do not matter. As long as Redis keeps its data, a
// call that starts after another has returned gets a larger ID, in whichever
// process it runs. Concurrent callers share one round trip, and nothing is
// prefetched, so the counter is also the number of IDs issued that day.
//
// When Redis loses data, the counter restarts in a later second, and a Worker
// never goes below its own last ID from Redis. Store IDs under a primary key
// all the same.
//
// With Options.Fallback, a table in SQL serves the calls that Redis fails. The top
// bits of the sequence keep the sources apart:
//
//	000     a bare counter, as far as any real day takes it
//	001     the fallback: the day's sequence in SQL plus a secret offset, modulo 2^29
//	others  Redis's counter plus a secret offset
//
// Fallback IDs carry their host's time. So they rise from second to second, as
// far as the clocks agree, but not within one.
//
// IDs exceed 2^53: send them to JavaScript as strings.
package idworker

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"
)

const (
	sequenceBits = 32

	// The Unix times of the first and last second that an ID can hold.
	firstSecond int64 = 1640995200
	lastSecond        = firstSecond + 1<<31 - 1

	// Keyed offsets lie in [minOffset, 2*minOffset). No bare counter gets that
	// high in a day, so keyed IDs never meet IDs that were made without a key.
	minOffset = 1 << 30

	maxBareCounter int64 = 1<<sequenceBits - 1
	// maxKeyedCounter fits beside the largest offset. A limit that moved with
	// the offset would come and go from one second to the next.
	maxKeyedCounter int64 = 1 << 31

	// fallbackRange is how many sequences the fallback has. A day's numbers stay
	// below it, so no two of them give one sequence under a second's offset.
	fallbackRange = 1 << 29
)

// An ID of a Worker with a key came from the fallback if id&FallbackMask == FallbackBits.
const (
	FallbackMask = 1<<sequenceBits - fallbackRange
	FallbackBits = fallbackRange
)

// Time returns the second in which id was issued, in UTC.
func Time(id int64) time.Time {
	return time.Unix(firstSecond+id>>sequenceBits, 0).UTC()
}

// Floor returns the smallest ID of t's second, so that the IDs of [from, to)
// are those in [Floor(from), Floor(to)). A time that no ID can hold counts as
// the nearest that one can.
func Floor(t time.Time) int64 {
	return compose(min(max(t.Unix(), firstSecond), lastSecond), 0)
}

func compose(second, sequence int64) int64 {
	return (second-firstSecond)<<sequenceBits | sequence
}

// offset hides the counter. It depends on the run, so two restarts that land
// in one second with the same count still give different IDs.
func offset(key []byte, prefix string, at position) int64 {
	if key == nil {
		return 0
	}
	return minOffset + secret(key, "%d:%s:%s", at.second, at.run, prefix)%minOffset
}

// fallbackSequence hides a number of the sequence in SQL. All Workers shift a second's numbers alike.
func fallbackSequence(key []byte, prefix string, second, number int64) int64 {
	return FallbackBits + (number+secret(key, "fallback:%d:%s", second, prefix))%fallbackRange
}

// secret is 32 bits that only a holder of the key can tell from the text.
func secret(key []byte, format string, args ...any) int64 {
	mac := hmac.New(sha256.New, key)
	mac.Write(fmt.Appendf(nil, format, args...))
	return int64(binary.BigEndian.Uint32(mac.Sum(nil)))
}
