package community

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	communityrepo "github.com/voucherd/voucherd/repository/community"
)

// Profiles shows users to each other, and keeps their daily check-ins.
type Profiles struct {
	profiles *communityrepo.Profiles
	zone     *time.Location
	clock    model.Clock
}

func NewProfiles(profiles *communityrepo.Profiles, zone *time.Location, clock model.Clock) *Profiles {
	return &Profiles{profiles, zone, clock}
}

// Get returns a user's profile.
func (s *Profiles) Get(ctx context.Context, userID int64) (*model.Profile, error) {
	return s.profiles.Get(ctx, userID)
}

// Edit changes a user's nickname or icon.
func (s *Profiles) Edit(ctx context.Context, userID int64, in form.Profile) error {
	err := s.profiles.Edit(ctx, userID, s.clock.Now(), in.Apply)
	if errors.Is(err, model.ErrNotFound) {
		return model.Invalid("icon", "必须是你通过 /upload/blog 上传的图片", "must be a picture that you sent to /upload/blog")
	}
	return err
}

// CheckIn marks the business day. A second call on that day changes nothing.
func (s *Profiles) CheckIn(ctx context.Context, userID int64) error {
	return s.profiles.CheckIn(ctx, userID, model.DayOf(s.clock.Now(), s.zone).Date())
}

// Streak counts the user's check-ins in a row up to today, within the month.
func (s *Profiles) Streak(ctx context.Context, userID int64) (int, error) {
	year, month, today := s.clock.Now().In(s.zone).Date()
	date := func(day int) string { return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	dates, err := s.profiles.CheckIns(ctx, userID, date(1), date(today))
	streak := 0
	for streak < len(dates) && dates[streak] == date(today-streak) {
		streak++
	}
	return streak, err
}
