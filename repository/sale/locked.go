package sale

import "github.com/voucherd/voucherd/model"

// Locked is a sale whose stock row the transaction holds, with the orders of the buyers who were looked up.
// Of its terms it has those that placing an order needs.
type Locked struct {
	model.Voucher
	HeldBy   map[int64]model.Holding // by buyer
	goneBack map[int64]int64         // orders, by buyer
}

// Refusal returns why a buyer may not have a unit, whatever is in stock, or nil.
func (s *Locked) Refusal(userID int64, unit int) *model.Error {
	if refusal := s.HeldBy[userID].Refusal(unit, s.LimitPerBuyer); refusal != nil || s.MaxCancels == nil || s.goneBack[userID] < *s.MaxCancels {
		return refusal
	}
	return model.TooManyCancels(*s.MaxCancels)
}

// NextUnit returns the unit that a line would give a buyer, or why it would give none.
func (s *Locked) NextUnit(userID int64) (int, *model.Error) {
	unit := s.HeldBy[userID].FreeUnit(s.LimitPerBuyer)
	if unit == 0 {
		return 0, s.HeldBy[userID].AtLimit(s.LimitPerBuyer)
	}
	return unit, s.Refusal(userID, unit)
}
