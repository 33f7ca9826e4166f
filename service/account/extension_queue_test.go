package account

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFullQueueRefusesOnlyNewTokens(t *testing.T) {
	q, until := newExtensionQueue(extensionBatch+1), time.Now()
	for i := range extensionBatch + 1 {
		require.True(t, q.add(hashToken(strconv.Itoa(i)), until))
	}
	assert.True(t, q.add(hashToken("0"), until))
	assert.False(t, q.add(hashToken("new"), until))

	hashes, _ := q.oldest()
	assert.Len(t, hashes, extensionBatch)
	q.dropOldest()
	assert.True(t, q.add(hashToken("new"), until))
}

func TestQueuedTokenGetsAtLeastItsExpiryAndLittleMore(t *testing.T) {
	q, start := newExtensionQueue(10), time.Now()
	next := func(wantUntil time.Time, tokens ...string) {
		t.Helper()
		hashes, until := q.oldest()
		require.Len(t, hashes, len(tokens))
		for i, token := range tokens {
			assert.Equal(t, hashToken(token), hashes[i])
		}
		assert.Equal(t, wantUntil, until)
	}
	q.add(hashToken("a"), start)
	q.add(hashToken("b"), start.Add(time.Second))
	q.add(hashToken("c"), start.Add(time.Hour))

	next(start.Add(time.Second), "a", "b")
	next(start.Add(time.Second), "a", "b") // as after a failed write
	q.dropOldest()
	next(start.Add(time.Hour), "c")
	q.add(hashToken("d"), start.Add(time.Hour)) // while c is being written
	q.dropOldest()
	next(start.Add(time.Hour), "d")
}
