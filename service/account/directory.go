// Package account knows who people are: their accounts, login codes, passwords and tokens.
package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
	accountrepo "github.com/voucherd/voucherd/repository/account"
)

// Directory is how other subjects find people. It cannot log anyone in, or change a password.
type Directory struct {
	users *accountrepo.Users
	clock model.Clock
}

func NewDirectory(users *accountrepo.Users, clock model.Clock) *Directory {
	return &Directory{users, clock}
}

// User returns one user.
func (s *Directory) User(ctx context.Context, id int64) (*model.User, error) {
	return s.users.Get(ctx, id)
}

// Users returns those of the users that exist, by ID, with only their name, icon and phone.
func (s *Directory) Users(ctx context.Context, ids []int64) (map[int64]model.User, error) {
	return s.users.ByID(ctx, ids)
}

// Accounts returns those of the users that exist, by ID, as the admin sees them.
func (s *Directory) Accounts(ctx context.Context, ids []int64) (map[int64]model.Account, error) {
	users, err := s.users.Whole(ctx, ids)
	accounts := make(map[int64]model.Account, len(users))
	for _, user := range users {
		accounts[user.ID] = user.Account()
	}
	return accounts, err
}

// ActorNames returns what each actor is called: the name that their shop or else its head gave them, or else their nickname.
// One with no ShopID gets their nickname.
func (s *Directory) ActorNames(ctx context.Context, actors []model.Actor) (map[model.Actor]string, error) {
	ids := func(actors []model.Actor) []int64 {
		return seq.Distinct(seq.Map(actors, func(a model.Actor) int64 { return a.UserID }))
	}
	atShops := slices.DeleteFunc(slices.Clone(actors), func(a model.Actor) bool { return a.ShopID == 0 })
	badges, err := s.users.BadgeNames(ctx, ids(atShops))
	if err != nil {
		return nil, err
	}
	nickNames, err := s.users.NickNames(ctx, ids(actors))
	names := make(map[model.Actor]string, len(actors))
	for _, a := range actors {
		names[a] = cmp.Or(badges[model.Actor{UserID: a.UserID, ShopID: a.ShopID}], badges[model.Actor{UserID: a.UserID, ShopID: a.HeadID}], nickNames[a.UserID])
	}
	return names, err
}

// InOrder returns those of the users that exist, in the order of ids.
func (s *Directory) InOrder(ctx context.Context, ids []int64) ([]model.User, error) {
	byID, err := s.users.ByID(ctx, ids)
	users := make([]model.User, 0, len(ids))
	for _, id := range ids {
		if user, ok := byID[id]; ok {
			users = append(users, user)
		}
	}
	return users, err
}

// ByPhone finds an account by a number as it was typed.
func (s *Directory) ByPhone(ctx context.Context, typed string) (*model.User, error) {
	phone, err := form.ParseAccountPhone(typed)
	if err != nil {
		return nil, err
	}
	return s.users.ByPhone(ctx, phone)
}

// Ensure returns the IDs of the phones' users, in order. It creates those who have no account yet.
func (s *Directory) Ensure(ctx context.Context, phones ...model.Phone) ([]int64, error) {
	holders, err := s.users.Ensure(ctx, phones, s.newUser)
	return seq.Map(phones, func(phone model.Phone) int64 { return holders[phone].ID }), err
}

func (s *Directory) newUser(phone model.Phone) model.User {
	now := s.clock.Now()
	return model.User{Phone: phone, NickName: "user_" + strings.ToLower(rand.Text()[:10]), CreateTime: now, UpdateTime: now}
}

// Me returns the user's own account and roles.
func (s *Directory) Me(ctx context.Context, userID int64) (model.Me, error) {
	user, err := s.users.Get(ctx, userID)
	if err != nil {
		return model.Me{}, err
	}
	roles, err := s.users.Roles(ctx, userID)
	// An unknown role may do nothing at its shop, so it is not listed.
	roles = slices.DeleteFunc(roles, func(r model.ShopRole) bool { return !r.Role.IsStaff() })
	return model.Me{User: *user, Phone: user.Phone, Admin: user.Admin, Roles: roles}, err
}
