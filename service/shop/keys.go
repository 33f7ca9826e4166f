package shop

import (
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/changelog"
)

// maxKeys allows one for each till, and keeps the list short enough for an owner to know them all.
const maxKeys = 20

var (
	errTooManyKeys = model.Refuse(model.CodeLimitReached, "一家店最多 %d 个密钥：请先吊销不用的", "A shop has at most %d keys: revoke one that is not in use", maxKeys)
	errKeyNotFound = model.Refuse(model.CodeNotFound, "本店没有这个密钥", "This shop has no such key")
	errKeyNameUsed = model.Invalid("name", "已是另一个密钥的名称。密钥只显示一次：如果没有保存，请吊销它再新建",
		"already names a key. A key is shown only once: if it was lost, revoke it and make another")
)

// Keys makes and revokes the API keys with which programs act for a shop.
type Keys struct {
	keys  *shoprepo.Keys
	staff *shoprepo.Staff
	log   *changelog.Log
	clock model.Clock
}

func NewKeys(keys *shoprepo.Keys, staff *shoprepo.Staff, log *changelog.Log, clock model.Clock) *Keys {
	return &Keys{keys, staff, log, clock}
}

// List returns the keys of the actor's shop.
func (s *Keys) List(ctx context.Context, actor model.Actor) ([]model.Key, error) {
	return s.keys.List(ctx, actor.ShopID)
}

// Create makes a key. An idempotency key would store the secret with the reply, so it is the unique name that keeps a repeat from making another.
func (s *Keys) Create(ctx context.Context, actor model.Actor, in form.Key) (model.NewKey, error) {
	secret := model.NewKeySecret()
	key := model.Key{ShopID: actor.ShopID, End: secret.End(), CreateTime: s.clock.Now()}
	if err := in.Apply(&key); err != nil {
		return model.NewKey{}, err
	}
	err := s.keys.Change(ctx, actor.ShopID, func(tx sqldb.GlobalTx, keys []model.Key) (err error) {
		switch {
		case slices.ContainsFunc(keys, func(k model.Key) bool { return k.Name == key.Name }):
			return errKeyNameUsed
		case len(keys) >= maxKeys:
			return errTooManyKeys
		}
		if key.ID, err = s.keys.Add(tx, key, secret.Hash()); err != nil {
			return err
		}
		if err := s.staff.PutBadge(tx, key.ShopID, key.ActorID(), key.Badge); err != nil {
			return err
		}
		return s.log.Global(tx, keyChange(actor, key, model.ActionAdd), nil, key)
	})
	return model.NewKey{ID: key.ID, Secret: secret}, err
}

// Revoke ends a key of the actor's shop. A repeat changes nothing.
func (s *Keys) Revoke(ctx context.Context, actor model.Actor, id int64) error {
	return s.keys.Change(ctx, actor.ShopID, func(tx sqldb.GlobalTx, keys []model.Key) error {
		i := slices.IndexFunc(keys, func(k model.Key) bool { return k.ID == id })
		if i < 0 {
			if revoked, err := s.keys.Has(tx, actor.ShopID, id); err != nil || revoked {
				return err
			}
			return errKeyNotFound
		}
		if err := s.keys.Revoke(tx, id, s.clock.Now()); err != nil {
			return err
		}
		return s.log.Global(tx, keyChange(actor, keys[i], model.ActionRemove), keys[i], nil)
	})
}

func keyChange(actor model.Actor, key model.Key, action model.ChangeAction) model.Change {
	return model.Change{ShopID: actor.ShopID, ActorID: actor.UserID, Subject: model.SubjectKey, SubjectID: key.ID, Name: key.Name, Action: action}
}
