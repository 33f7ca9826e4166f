package service

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
)

// Profiles shows users to each other, and keeps their daily check-ins.
type Profiles struct{ *core }

// User returns a user's name and icon.
func (s *Profiles) User(ctx context.Context, id int64) (*model.User, error) {
	return s.db.User(ctx, id)
}

// Get returns a user's profile.
func (s *Profiles) Get(ctx context.Context, userID int64) (*model.Profile, error) {
	return s.db.Profile(ctx, userID)
}

// CheckIn marks the business day. A second call on that day changes nothing.
func (s *Profiles) CheckIn(ctx context.Context, userID int64) error {
	return s.db.CheckIn(ctx, userID, model.DayOf(s.Now(), s.zone).Date())
}

// Streak counts the user's check-ins in a row up to today, within the month.
func (s *Profiles) Streak(ctx context.Context, userID int64) (int, error) {
	year, month, today := s.Now().In(s.zone).Date()
	date := func(day int) string { return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	dates, err := s.db.CheckIns(ctx, userID, date(1), date(today))
	streak := 0
	for streak < len(dates) && dates[streak] == date(today-streak) {
		streak++
	}
	return streak, err
}

// usersInOrder returns those of the users that exist, in the order of ids.
func (c *core) usersInOrder(ctx context.Context, ids []int64) ([]model.User, error) {
	byID, err := c.db.Users(ctx, ids)
	users := make([]model.User, 0, len(ids))
	for _, id := range ids {
		if user, ok := byID[id]; ok {
			users = append(users, user)
		}
	}
	return users, err
}
