package account

import (
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/model"
)

func TestHashingTakesAQuarterOfTheCoresAndRefusesACrowd(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	synctest.Test(t, func(t *testing.T) {
		hashers, release := newHashers(), make(chan struct{})
		var hashed, refused atomic.Int64
		for range 100 {
			go func() {
				err := hashers.inTurn(t.Context(), func() error {
					hashed.Add(1)
					<-release
					return nil
				})
				if err != nil {
					assert.ErrorIs(t, err, model.ErrBusy)
					refused.Add(1)
				}
			}()
		}
		synctest.Wait()
		assert.Equal(t, []int64{2, 68}, []int64{hashed.Load(), refused.Load()})

		close(release)
		synctest.Wait()
		assert.EqualValues(t, 32, hashed.Load())
	})
}
