// Package service holds voucherd's rules and transactions, in a package for each subject.
// A method returns a *model.Error when a rule refuses; Public turns any other error into one.
package service

import (
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/repository"
)

// Public returns what the caller may be told of err.
func Public(err error) *model.Error {
	if refusal := model.AsError(err); refusal != nil {
		return refusal
	}
	if errors.Is(err, batch.ErrFull) || errors.Is(err, batch.ErrLate) || errors.Is(err, batch.ErrClosed) || repository.Unavailable(err) {
		return model.ErrBusy
	}
	return model.ErrInternal
}
