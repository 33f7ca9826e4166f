package model

// Actor is who made the event, at the shop whose name for them counts. buyerID is the order's, and headID that of its shop.
// A buyer acts at no shop, even one who is on its staff.
func (e Event) Actor(buyerID, headID int64) Actor {
	switch atCounter := e.Move == MoveRedeem || e.Move == MoveUndo; {
	case e.ActorID == 0 || e.ActorID == buyerID && !atCounter:
		return Actor{UserID: e.ActorID}
	case e.BranchID != 0:
		return Actor{UserID: e.ActorID, ShopID: e.BranchID, HeadID: e.ShopID}
	}
	return Actor{UserID: e.ActorID, ShopID: e.ShopID, HeadID: headID}
}
