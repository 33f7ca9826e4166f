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
// never goes below its own last ID. Store IDs under a primary key all the same.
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
	mac := hmac.New(sha256.New, key)
	mac.Write(fmt.Appendf(nil, "%d:%s:%s", at.second, at.run, prefix))
	return minOffset + int64(binary.BigEndian.Uint32(mac.Sum(nil))%minOffset)
}
