package notice

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
)

// logoutLife outlasts a token's time in Redis.
const logoutLife = time.Minute

// PostLogouts tells every instance that the tokens have ended, whatever Redis says. tx must be the one that deletes them.
func (b *Board) PostLogouts(tx *gorm.DB, hashes []string) error {
	if len(hashes) == 0 {
		return nil
	}
	return b.post(tx, hashes)
}

// LoggedOut reports whether the token has ended so lately that Redis may still vouch for it.
func (b *Board) LoggedOut(hash string) bool {
	b.mu.RLock()
	defer b.mu.RUnlock()
	_, ended := b.loggedOut[hash]
	return ended
}

func (b *Board) forgetLogouts(ctx context.Context) error {
	for hashes := range slices.Chunk(b.dropOldLogouts(), perStatement) {
		if err := b.db.Write(ctx).Where("subject IN ?", hashes).Delete(&notice{}).Error; err != nil {
			return err
		}
	}
	return nil
}

// dropOldLogouts counts from the end of an outage too, since a frozen Redis caches what it was sent only when it thaws.
func (b *Board) dropOldLogouts() (hashes []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	old := b.now().Add(-logoutLife)
	if !b.redis.Up() || b.outageAt.After(old) {
		return nil
	}
	for hash, read := range b.loggedOut {
		if read.Before(old) {
			hashes = append(hashes, hash)
			delete(b.loggedOut, hash)
		}
	}
	return hashes
}
