package access

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service/stage"
)

func TestWorkingKeyDoesNotQueueBehindWrongOnes(t *testing.T) {
	right, wrong, key := model.NewKeySecret(), model.NewKeySecret(), &model.Key{ID: 1}
	stalled, release := make(chan struct{}), make(chan struct{})
	f := newKeyFinder(func(_ context.Context, hashes []string) (map[string]*model.Key, error) {
		if slices.Contains(hashes, wrong.Hash()) {
			close(stalled)
			<-release
		}
		return map[string]*model.Key{right.Hash(): key}, nil
	}, stage.NewSet(prometheus.NewRegistry(), false))
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	_, err := f.find(ctx, right)
	require.NoError(t, err)

	refused := make(chan error)
	go func() { _, err := f.find(ctx, wrong); refused <- err }()
	<-stalled
	found, err := f.find(ctx, right)
	close(release)

	assert.NoError(t, err)
	assert.Same(t, key, found)
	assert.ErrorIs(t, <-refused, model.ErrUnauthorized)
}
