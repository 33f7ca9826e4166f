// Package removal sees users out: those who delete their account, and those who are banned.
// The account changes in one transaction. What they have in other subjects follows, through the outbox.
package removal

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/voucherd/voucherd/model"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/outbox"
)

const (
	// commitWithin outlasts a request, so by then its change has committed or never will.
	commitWithin = 30 * time.Second
	// settleAfter is when the steps run for the last time. It leaves room for a request that an instance let in before the change, and then stalled on.
	settleAfter = 5 * time.Minute
	// firstRunFor is how long the request itself works on the steps. That is enough for all but the largest accounts.
	firstRunFor = 3 * time.Second
)

// Step is one subject's part in seeing a user out. It must be harmless when it runs again.
type Step func(ctx context.Context, userID int64) error

// FollowUps is what running steps through the outbox takes.
type FollowUps struct {
	Outbox *outboxrepo.Outbox
	People *account.Directory
	Clock  model.Clock
	Log    *slog.Logger
}

// followUp is the steps that follow one kind of change.
type followUp struct {
	FollowUps
	kind  model.WorkKind
	since func(*model.User) *time.Time // nil for a user to whom the change does not apply
	steps []Step
}

// around makes a change, and then runs the steps. Users and the outbox may lie on different servers, so no transaction
// holds both. The work is stored first instead, and does nothing if it finds that the change was not made.
func (f followUp) around(ctx context.Context, userID int64, change func() error) error {
	now := f.Clock.Now()
	key := model.WorkKey{Kind: f.kind, Subject: strconv.FormatInt(userID, 10)}
	if err := f.Outbox.Put(ctx, key.DueAt(now.Add(commitWithin), now)); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, firstRunFor)
	defer cancel()
	if err := f.run(ctx, userID); err != nil {
		f.Log.Info("the outbox will finish seeing a user out", "kind", f.kind, "user", userID, "err", err)
	}
	return nil
}

// run goes on after a step that fails, so that one stuck subject does not keep the others' data.
func (f followUp) run(ctx context.Context, userID int64) (failures error) {
	for _, step := range f.steps {
		failures = errors.Join(failures, step(ctx, userID))
	}
	return failures
}

// Kind does the work that around stores.
func (f followUp) Kind() outbox.Kind {
	return outbox.Kind{Name: f.kind, Workers: 2, Timeout: time.Minute, Do: f.do}
}

func (f followUp) do(ctx context.Context, w model.Work) (time.Duration, error) {
	userID, err := strconv.ParseInt(w.Subject, 10, 64)
	if err != nil {
		return 0, outbox.GiveUp(err)
	}
	user, err := f.People.User(ctx, userID)
	if err != nil || f.since(user) == nil {
		return 0, model.IgnoreNotFound(err)
	}
	untilSettled := max(0, f.since(user).Add(settleAfter).Sub(f.Clock.Now()))
	if err := f.run(ctx, userID); err != nil {
		return 0, err
	}
	return untilSettled, nil
}
