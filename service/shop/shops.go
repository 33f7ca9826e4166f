// Package shop keeps shops, their staff and their vouchers, and serves the cached catalog.
package shop

import (
	"cmp"
	"context"
	"maps"
	"math"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/periodic"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/changelog"
	"github.com/voucherd/voucherd/service/idempotency"
)

// Shops creates, edits and finds shops.
type Shops struct {
	shops      *shoprepo.Shops
	categories *Categories
	stamps     *shoprepo.Stamps
	names      *nameIndex
	log        *changelog.Log
	clock      model.Clock
}

func NewShops(shops *shoprepo.Shops, categories *Categories, stamps *shoprepo.Stamps, log *changelog.Log, clock model.Clock) *Shops {
	return &Shops{shops, categories, stamps, &nameIndex{shops: shops, clock: clock}, log, clock}
}

// createRequest is what a key for creating a shop is bound to.
type createRequest struct {
	Name      string  `json:"name"`
	TypeID    int64   `json:"typeId"`
	Images    string  `json:"images"`
	Area      string  `json:"area"`
	Address   string  `json:"address"`
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	AvgPrice  int64   `json:"avgPrice"`
	Sold      int64   `json:"sold"`
	Comments  int64   `json:"comments"`
	Score     int64   `json:"score"`
	OpenHours string  `json:"openHours"`

	WeChatSubMchID     string `json:"wechatSubMchId"`
	AlipayAppAuthToken string `json:"alipayAppAuthToken"`
	HeadID             int64  `json:"headId"`
}

// Create stores a new shop for an admin and returns its ID. The idempotency key may be empty.
func (s *Shops) Create(ctx context.Context, adminID int64, in form.Shop, key string) (id int64, err error) {
	now := s.clock.Now()
	shop := model.Shop{CreateTime: now, UpdateTime: now}
	if err := in.Apply(&shop); err != nil {
		return 0, err
	}
	accounts, err := in.Accounts()
	if err != nil {
		return 0, err
	}
	request := idempotency.Request{UserID: adminID, Route: "create-shop", Key: key, Time: now, Body: createRequest{
		Name: shop.Name, TypeID: shop.TypeID, Images: shop.Images, Area: shop.Area, Address: shop.Address, X: shop.X, Y: shop.Y,
		AvgPrice: shop.AvgPrice, Sold: shop.Sold, Comments: shop.Comments, Score: shop.Score, OpenHours: shop.OpenHours,
		WeChatSubMchID: accounts[model.PayWeChat], AlipayAppAuthToken: accounts[model.PayAlipay], HeadID: shop.HeadID,
	}}
	err = s.shops.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		return idempotency.OnceGlobal(tx, request, &id, func() error {
			if err := s.categories.hold(tx, in.TypeID); err != nil {
				return err
			}
			if err := s.checkHead(tx, &shop); err != nil {
				return err
			}
			added := shop
			if err := s.shops.Add(tx, &added, accounts); err != nil {
				return err
			}
			id = added.ID
			return s.logChange(tx, adminID, model.ActionAdd, nil, added, accounts)
		})
	})
	if err != nil {
		return 0, err
	}
	s.stamps.Renew(ctx, id) // someone may have asked for this ID a moment ago
	return id, nil
}

// Update changes the fields of the actor's shop that were sent.
func (s *Shops) Update(ctx context.Context, actor model.Actor, in form.Shop) error {
	accounts, err := in.Accounts()
	if len(accounts) > 0 {
		err = cmp.Or(access.ChangeAccounts.Check(actor), err)
	}
	if err != nil {
		return err
	}
	defer s.stamps.Renew(ctx, actor.ShopID)
	return s.shops.Change(ctx, actor.ShopID, func(tx sqldb.GlobalTx, shop *model.Shop, own model.Accounts) error {
		if err := s.categories.hold(tx, in.TypeID); err != nil {
			return err
		}
		before := loggedShop(*shop, own)
		if err := s.apply(tx, actor, in, shop); err != nil {
			return err
		}
		maps.Copy(own, accounts)
		return s.logChange(tx, actor.UserID, model.ActionEdit, before, *shop, own)
	})
}

func (s *Shops) apply(tx sqldb.GlobalTx, actor model.Actor, in form.Shop, shop *model.Shop) error {
	was := *shop
	if err := in.Apply(shop); err != nil {
		return err
	}
	shop.UpdateTime = s.clock.Now()
	// Clients send back all that they read, so only a different value counts as a change.
	if shop.Score != was.Score || shop.Sold != was.Sold || shop.Comments != was.Comments {
		if err := access.ChangeRatings.Check(actor); err != nil {
			return err
		}
	}
	if shop.HeadID == was.HeadID {
		return nil
	}
	if err := access.ChangeHead.Check(actor); err != nil {
		return err
	}
	return s.checkHead(tx, shop)
}

// Accounts shows the admin the shop's own accounts at the gateways.
func (s *Shops) Accounts(ctx context.Context, actor model.Actor) (model.AccountsView, error) {
	byShop, err := s.shops.Accounts(ctx, []int64{actor.ShopID})
	return byShop[actor.ShopID].View(), err
}

func (s *Shops) logChange(tx sqldb.GlobalTx, actorID int64, action model.ChangeAction, before any, shop model.Shop, accounts model.Accounts) error {
	change := model.Change{ShopID: shop.ID, ActorID: actorID, Subject: model.SubjectShop, SubjectID: shop.ID, Name: shop.Name, Action: action}
	return s.log.Global(tx, change, before, loggedShop(shop, accounts))
}

// loggedShop adds where the shop's money goes.
func loggedShop(shop model.Shop, accounts model.Accounts) any {
	return struct {
		model.Shop
		model.AccountsView
	}{shop, accounts.View()}
}

// Find lists shops by type, with their distance if the query has a point.
func (s *Shops) Find(ctx context.Context, query model.ShopQuery) ([]model.Shop, error) {
	if query.SortBy != "" && query.SortBy != "comments" && query.SortBy != "score" {
		return nil, model.Invalid("sortBy", "必须是 comments 或 score", "must be comments or score")
	}
	shops, err := s.shops.Find(ctx, query)
	if query.Near != nil {
		for i, shop := range shops {
			shops[i].Distance = new(math.Round(query.Near.MetresTo(model.Point{X: shop.X, Y: shop.Y})*10) / 10)
		}
	}
	return shops, err
}

// Search lists the shops whose name holds the text, whatever the case, width and accents of either.
func (s *Shops) Search(ctx context.Context, text string, withClosed bool, page model.Page) ([]model.Shop, error) {
	var f form.Form
	if f.Text("name", form.Give(text), &text, 128); f.Err() != nil {
		return nil, f.Err()
	}
	if text == "" {
		return s.shops.Find(ctx, model.ShopQuery{Page: page, WithClosed: withClosed})
	}
	ids, err := s.names.search(ctx, text, withClosed, page)
	if err != nil {
		return nil, err
	}
	return s.shops.InOrder(ctx, ids)
}

// reloadEvery can be long, since each search catches up by itself.
const reloadEvery = 5 * time.Minute

// NamesJob reads the shops' names in the background, so that no search has to read them all.
func (s *Shops) NamesJob() periodic.Job {
	return periodic.Job{Name: "read_shop_names", Every: reloadEvery, AtStart: true, Run: s.names.reload}
}
