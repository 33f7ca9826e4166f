package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	changelogrepo "github.com/voucherd/voucherd/repository/changelog"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/account"
)

// Changes reads the change log.
type Changes struct {
	changes *changelogrepo.Changes
	shops   *shoprepo.Shops
	people  *account.Directory
}

func NewChanges(changes *changelogrepo.Changes, shops *shoprepo.Shops, people *account.Directory) *Changes {
	return &Changes{changes, shops, people}
}

// Find lists changes, newest first, with the names that their people and shops have now.
func (s *Changes) Find(ctx context.Context, query model.ChangeQuery) (list model.List[model.ChangeView], err error) {
	if subjects := model.ChangeSubjects(); query.Subject != "" && !slices.Contains(subjects, query.Subject) {
		return list, model.Invalid("subject", "必须是 %s 之一", "must be one of %s", fmt.Sprint(subjects))
	}
	found, err := s.changes.Find(ctx, query)
	if err != nil {
		return list, err
	}
	shops, err := s.shops.ByID(ctx, seq.Map(found.Items, func(c model.Change) int64 { return c.ShopID }))
	if err != nil {
		return list, err
	}
	at := func(c model.Change, userID int64) model.Actor {
		actor := model.Actor{UserID: userID, ShopID: c.ShopID}
		if shop := shops[c.ShopID]; shop != nil {
			actor.HeadID = shop.HeadID
		}
		return actor
	}
	var named []model.Actor
	for _, c := range found.Items {
		if named = append(named, at(c, c.ActorID)); c.Subject.IsUser() {
			named = append(named, at(c, c.SubjectID))
		}
	}
	names, err := s.people.ActorNames(ctx, named)
	return model.List[model.ChangeView]{Total: found.Total, Items: seq.Map(found.Items, func(c model.Change) model.ChangeView {
		view := model.ChangeView{Change: c, ActorName: names[at(c, c.ActorID)]}
		if c.Subject.IsUser() {
			view.Name = names[at(c, c.SubjectID)]
		}
		if shop := shops[c.ShopID]; shop != nil {
			view.ShopName = shop.Name
		}
		return view
	})}, err
}
