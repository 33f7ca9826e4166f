package community

import (
	"sync"

	"github.com/voucherd/voucherd/model"
)

// An upload may take minutes, and holds a connection, buffers and a file meanwhile. These limits are for one instance.
const (
	// maxTransfersPerUser is more than a person picks at once.
	maxTransfersPerUser = 16
	// maxTransfers leaves nearly all connections to buyers.
	maxTransfers = 256
)

var errManyTransfers = model.Refuse(model.CodeRateLimited, "最多同时上传 %d 张图片", "At most %d pictures can be uploaded at once", maxTransfersPerUser)

// transfers counts the uploads in progress.
type transfers struct {
	mu     sync.Mutex
	total  int
	byUser map[int64]int
}

func (t *transfers) begin(userID int64) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.byUser[userID] == maxTransfersPerUser:
		return errManyTransfers
	case t.total == maxTransfers:
		return model.ErrBusy
	}
	t.total++
	t.byUser[userID]++
	return nil
}

func (t *transfers) end(userID int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total--
	if t.byUser[userID]--; t.byUser[userID] == 0 {
		delete(t.byUser, userID)
	}
}
