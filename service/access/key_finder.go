package access

import (
	"context"
	"sync"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/service/stage"
)

var errUnknownKey = model.Refuse(model.CodeUnauthorized, "API 密钥不存在或已被吊销", "The API key is wrong, or has been revoked")

// keyFinder asks SQL about a key on every call. Keys that have worked have a lane of their own, so that wrong ones cannot crowd them out.
type keyFinder struct {
	byHash  keysByHash
	batches *batch.Batcher[bool, string, *model.Key]
	working sync.Map // the hashes that SQL knew when it was last asked
}

type keysByHash func(context.Context, []string) (map[string]*model.Key, error)

func newKeyFinder(byHash keysByHash, stages *stage.Set) *keyFinder {
	f := &keyFinder{byHash: byHash}
	f.batches = stage.New(stages, "api_key", f.read)
	return f
}

func (f *keyFinder) find(ctx context.Context, secret model.KeySecret) (*model.Key, error) {
	hash := secret.Hash()
	_, worked := f.working.Load(hash)
	key, err := f.batches.Do(ctx, worked, hash)
	if err == nil && key == nil {
		return nil, errUnknownKey
	}
	return key, err
}

func (f *keyFinder) read(ctx context.Context, _ bool, hashes []string, keys []*model.Key) error {
	found, err := f.byHash(ctx, hashes)
	if err != nil {
		return err
	}
	for i, hash := range hashes {
		if keys[i] = found[hash]; keys[i] != nil {
			f.working.Store(hash, nil)
		} else {
			f.working.Delete(hash)
		}
	}
	return nil
}
