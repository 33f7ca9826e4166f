package shop

import (
	"sync"
	"time"
)

const (
	// copyLife keeps the stock that a list shows under a second old.
	copyLife = 800 * time.Millisecond
	// maxCopies bounds the memory of each kind of copy.
	maxCopies = 2048
)

// copies keeps a value for each of a bounded number of shops.
type copies[T any] struct {
	mu     sync.RWMutex
	byShop map[int64]stamped[T]
}

type stamped[T any] struct {
	value T
	stamp string
	read  time.Time
}

// get returns the shop's copy if it is fresh and was read under this stamp. Otherwise it loads a new one.
func (c *copies[T]) get(shopID int64, stamp string, now time.Time, load func() (T, error)) (T, error) {
	c.mu.RLock()
	held, ok := c.byShop[shopID]
	c.mu.RUnlock()
	if ok && held.stamp == stamp && now.Sub(held.read).Abs() < copyLife {
		return held.value, nil
	}
	value, err := load()
	if err != nil {
		return value, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Copies are so short-lived that starting afresh costs less than keeping an eviction order.
	if c.byShop == nil || len(c.byShop) >= maxCopies {
		c.byShop = map[int64]stamped[T]{}
	}
	c.byShop[shopID] = stamped[T]{value, stamp, now}
	return value, nil
}
