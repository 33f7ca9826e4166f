package shop

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Resign takes a user whose account is being deleted off every staff, and drops the names that shops gave them.
// It returns the shops that this leaves with no owner, for which the caller may roll tx back. A closed one counts, since it may still owe money.
func (s *Staff) Resign(tx sqldb.GlobalTx, userID int64) (ownerless []model.TiedShop, err error) {
	shopIDs, err := s.staff.ShopsOf(tx, userID)
	if err != nil {
		return nil, err
	}
	for _, shopID := range shopIDs {
		shop, staff, err := s.staff.Lock(tx, shopID)
		if err != nil {
			return nil, err
		}
		member, known := findMember(staff, userID)
		if !known {
			continue
		}
		actor := model.Actor{UserID: userID, ShopID: shopID, HeadID: shop.HeadID, Role: member.Role}
		if keepAnOwner(actor, staff, model.Staff{UserID: userID}) != nil {
			ownerless = append(ownerless, model.TiedShop{ShopID: shopID, ShopName: shop.Name})
		}
		if err := s.staff.Remove(tx, shopID, userID); err != nil {
			return nil, err
		}
		if err := s.log.Global(tx, staffChange(actor, member, model.ActionRemove), loggedMember(member), nil); err != nil {
			return nil, err
		}
	}
	return ownerless, s.staff.RemoveBadges(tx, userID)
}

// Forget is Resign for a user who was hired while their account was being deleted.
func (s *Staff) Forget(ctx context.Context, userID int64) error {
	return s.staff.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		_, err := s.Resign(tx, userID)
		return err
	})
}
