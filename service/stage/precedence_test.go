package stage

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRequestsGatherOnlyWhileACrowdIsBuying(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p Precedence
		waited := func() time.Duration {
			start := time.Now()
			p.GiveWay()
			return time.Since(start)
		}
		p.NoteBuyers(2 * crowdOfBuyers) // one large batch is no crowd
		assert.Zero(t, waited())

		for range 10 {
			p.NoteBuyers(2 * crowdOfBuyers)
		}
		for range enoughGathered - 1 {
			go p.GiveWay()
		}
		synctest.Wait()
		assert.Zero(t, waited())

		first := make(chan time.Duration, 1)
		go func() { first <- waited() }()
		time.Sleep(giveWayFor / 4)
		assert.Equal(t, giveWayFor*3/4, waited())
		assert.Equal(t, giveWayFor, <-first)

		assert.Zero(t, waited())
	})
}
