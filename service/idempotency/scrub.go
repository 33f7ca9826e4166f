package idempotency

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/voucherd/voucherd/model"
	idempotencyrepo "github.com/voucherd/voucherd/repository/idempotency"
)

// personalRoutes are those whose stored replies name people.
var personalRoutes = []string{"top-up", "redeem", "undo"}

// Scrubber takes a deleted user's nickname and phone out of stored replies. The keys stay, and go on refusing a second effect.
type Scrubber struct {
	tables   *idempotencyrepo.Tables
	servedBy ServedBy
}

// ServedBy lists who has topped up, redeemed or undone for a buyer, each at the shop whose books have it.
type ServedBy func(ctx context.Context, buyerID int64) ([]model.Actor, error)

func NewScrubber(tables *idempotencyrepo.Tables, servedBy ServedBy) *Scrubber {
	return &Scrubber{tables, servedBy}
}

// Scrub rewrites the replies that name the user as their buyer, and those that the user got as a cashier.
func (s *Scrubber) Scrub(ctx context.Context, userID int64) error {
	actors, err := s.servedBy(ctx, userID)
	if err != nil {
		return err
	}
	shops, err := s.tables.ShopsOf(ctx, userID, personalRoutes)
	if err != nil {
		return err
	}
	for _, shopID := range shops {
		actors = append(actors, model.Actor{UserID: userID, ShopID: shopID})
	}
	for _, actor := range actors {
		if err := s.scrubKeysOf(ctx, actor, userID); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scrubber) scrubKeysOf(ctx context.Context, actor model.Actor, userID int64) error {
	own, containing := actor.UserID == userID, fmt.Sprintf(`"id":%d,`, userID)
	if own {
		containing = "{" // any reply: a key that was closed unused has none
	}
	for _, route := range personalRoutes {
		keys := idempotencyrepo.Record{ShopID: actor.ShopID, UserID: actor.UserID, Route: route}
		if err := s.tables.Rewrite(ctx, keys, containing, func(reply string) (string, error) { return without(reply, userID, own) }); err != nil {
			return err
		}
	}
	return nil
}

// without returns a reply in which the user is nameless. It keeps the other fields as they are, whichever release wrote them.
// own says that the user made the request.
func without(reply string, userID int64, own bool) (string, error) {
	var fields map[string]jsontext.Value
	if err := json.Unmarshal([]byte(reply), &fields); err != nil {
		return "", err
	}
	gone := model.User{ID: userID, NickName: model.DeletedNickName}.Person()
	edited := map[string]any{}
	for name, value := range fields {
		var named model.Person
		switch edited[name] = value; {
		case (name == "buyer" || name == "cashier") && json.Unmarshal(value, &named) == nil && named.ID == userID:
			edited[name] = gone
		case name == "redeemedBy" && own:
			edited[name] = gone.NickName
		}
	}
	encoded, err := json.Marshal(edited, json.Deterministic(true))
	return string(encoded), err
}
