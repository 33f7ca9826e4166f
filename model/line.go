package model

import "time"

// Limits of a line.
const (
	MaxCancels = 100
	// MaxPlaces bounds the memory that a draw takes, and the pages that a look at a place reads.
	MaxPlaces = 2_000_000
	// DrawLineLife is how long a draw's line waits for units, if its voucher has no useBy.
	DrawLineLife = 30 * 24 * time.Hour
)

// Mode is how a flash sale chooses its buyers.
type Mode string

// The modes are part of the API.
const (
	ModeRace Mode = "race"
	ModeDraw Mode = "draw"
)

// DrawStep is how far a sale's draw has come.
type DrawStep int

// The numbers are stored.
const (
	NoDraw        DrawStep = 0
	TakingEntries DrawStep = 1
	EntriesClosed DrawStep = 2 // so they are the same for every instance that works out the lot
	Drawn         DrawStep = 3
)

// Line is a flash sale's waiting list or draw. It lies in the stock row, and changes only under its lock.
type Line struct {
	Waitlist bool     `json:"waitlist,omitzero" gorm:"->"`
	Waiting  int64    `json:"waiting,omitzero" gorm:"->"` // buyers in line, or before a draw those who have entered
	DrawStep DrawStep `json:"-" gorm:"->"`
	Places   int64    `json:"-" gorm:"->"` // how many were given; they count from 0, and none is given twice
	Front    int64    `json:"-" gorm:"->"` // the first place that has not had its turn
}

// IsDraw reports whether units go by lot alone.
func (l *Line) IsDraw() bool { return l.DrawStep != NoDraw }

// HasLine reports whether the sale is one that buyers can join.
func (l *Line) HasLine() bool { return l.Waitlist || l.IsDraw() }

// InOrder reports whether those who wait have places, which a draw gives only with its lot.
func (l *Line) InOrder() bool { return l.DrawStep == NoDraw || l.DrawStep == Drawn }

// Entries counts all who have entered a draw. It is nil for a race.
func (l *Line) Entries() *int64 {
	switch {
	case !l.IsDraw():
		return nil
	case l.InOrder():
		return new(l.Places)
	}
	return new(l.Waiting)
}

// ForRace is how many units of a flash sale can be bought. While anyone waits, all are the line's.
func (v *Voucher) ForRace() int64 {
	if v.Waiting > 0 || v.IsDraw() {
		return 0
	}
	return *v.Stock
}

// LineUntil is when a sale's line stops waiting for units.
func (v *Voucher) LineUntil() time.Time {
	switch {
	case !v.IsDraw():
		return v.Closes()
	case v.UseBy != nil:
		return *v.UseBy
	}
	return Stored(v.EndTime.Add(DrawLineLife))
}

// LineIsOver reports whether those who still wait will get nothing.
func (v *Voucher) LineIsOver(now time.Time) bool {
	return !v.HasLine() || v.Status == VoucherWithdrawn || !now.Before(v.LineUntil())
}

// LineCanMove reports whether a unit is ready for the front of a line that is not over.
func (v *Voucher) LineCanMove(now time.Time) bool {
	return *v.Stock > 0 && v.Status == VoucherListed && (v.IsDraw() || !now.Before(*v.BeginTime))
}

// TakesEntries reports whether a draw's entries can still change. The step decides for an instance whose clock is behind.
func (v *Voucher) TakesEntries(now time.Time) bool {
	return v.DrawStep == TakingEntries && now.Before(*v.EndTime)
}

// JoinRefusal returns why nobody can join the line at now, or nil.
func (v *Voucher) JoinRefusal(now time.Time) *Error {
	switch closed := v.OnSale(now); {
	case !v.HasLine():
		return ErrNoLine
	case closed != nil:
		return closed
	case v.IsDraw() && !v.TakesEntries(now):
		return ErrEnded
	case v.ForRace() > 0:
		return ErrNotSoldOut
	case max(v.Places, v.Waiting) >= MaxPlaces:
		return ErrLineFull
	}
	return nil
}

// LineEntry is a buyer who is in a line, or has had their turn.
type LineEntry struct {
	VoucherID, UserID, ShopID int64
	Ticket                    string // in a draw
	Place                     int64  // a draw stores only a winner's, and finds the others by their lots
	OrderID                   OrderID
	CreateTime                time.Time
}

// PlaceState is where a buyer stands in a line.
type PlaceState string

// The states are part of the API.
const (
	Entered PlaceState = "entered"
	Waiting PlaceState = "waiting"
	Won     PlaceState = "won"
	Lost    PlaceState = "lost"
)

// StateOf says where an entry stands, once its place is known.
func (l *Line) StateOf(e *LineEntry) PlaceState {
	switch {
	case e.OrderID != 0:
		return Won
	case !l.InOrder():
		return Entered
	case e.Place < l.Front:
		return Lost
	}
	return Waiting
}

// Place is an entry as its buyer sees it.
type Place struct {
	State    PlaceState `json:"state"`
	Position int64      `json:"position,omitzero"` // 1 at the front
	Ticket   string     `json:"ticket,omitzero"`
	OrderID  OrderID    `json:"orderId,omitzero"`
	Number   int64      `json:"-"` // the entry's place
}

// PlaceOf shows an entry. It asks for the position only of one that is waiting.
func (l *Line) PlaceOf(e *LineEntry, positionOf func(place int64) int64) *Place {
	p := &Place{State: l.StateOf(e), Ticket: e.Ticket, OrderID: e.OrderID, Number: e.Place}
	if p.State == Waiting {
		p.Position = positionOf(e.Place)
	}
	return p
}

// MyPlace is a place in a buyer's list of them.
type MyPlace struct {
	Place
	VoucherID int64     `json:"voucherId"`
	Title     string    `json:"title"`
	Mode      Mode      `json:"mode"`
	Paused    bool      `json:"paused,omitzero"`
	JoinTime  time.Time `json:"joinTime"`
}

// Refusals about a line.
var (
	ErrNoLine     = Invalid("id", "没有候补，也不是抽签", "has no waiting list and is not a draw")
	ErrNotADraw   = Invalid("id", "不是抽签", "is not a draw")
	ErrNotInLine  = Refuse(CodeNotFound, "你不在队列中", "You are not in this line")
	ErrByDraw     = Refuse(CodeByDraw, "本券抽签发售，请报名抽签", "This voucher is sold by a draw; enter the draw instead")
	ErrNotSoldOut = Refuse(CodeNotSoldOut, "还有库存，可以直接购买", "It is not sold out; you can buy it now")
	ErrNotDrawn   = Refuse(CodeNotDrawn, "尚未开奖", "The draw has not been made yet")
	ErrDrawing    = Refuse(CodeBusy, "正在开奖，请稍后重试", "The draw is being made; try again shortly")
	ErrLineEnding = Refuse(CodeBusy, "候补正在结束，请稍后重试", "The waiting list is being ended; try again shortly")
	ErrLineFull   = Refuse(CodeQuotaExceeded, "名额已满（%d 个）", "The line is full, at %d places", MaxPlaces)
)
