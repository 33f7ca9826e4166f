package model

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"
	"strings"
	"time"
)

// A ticket has 80 random bits, so no two of a draw are alike.
const (
	TicketLength     = 16
	TicketLineLength = TicketLength + 1 // with its line break
)

// NewTicket is random, and so says nothing of its buyer or of when they entered.
func NewTicket() string { return rand.Text()[:TicketLength] }

// Draw is what a sale's lot follows from.
type Draw struct {
	VoucherID, ShopID int64
	Seed              string // a secret until DrawTime
	Digest            string
	BusyUntil         *time.Time // an instance is working out the lot, and no other need
	DrawTime          *time.Time
}

// NewDraw chooses a sale's seed.
func NewDraw(v *Voucher) Draw { return Draw{VoucherID: v.ID, ShopID: v.ShopID, Seed: rand.Text()} }

// DrawView is what anyone may know of a draw.
type DrawView struct {
	Commitment string     `json:"commitment"`
	Entries    int64      `json:"entries"`
	LineUntil  time.Time  `json:"lineUntil"`
	Seed       string     `json:"seed,omitzero"`
	Digest     string     `json:"digest,omitzero"`
	DrawTime   *time.Time `json:"drawTime,omitzero"`
}

// View shows the draw as far as v, which was read before it, has come.
func (d *Draw) View(v *Voucher) DrawView {
	commitment := sha256.Sum256([]byte(d.Seed))
	view := DrawView{Commitment: hex.EncodeToString(commitment[:]), Entries: *v.Entries(), LineUntil: v.LineUntil()}
	if v.DrawStep == Drawn {
		view.Seed, view.Digest, view.DrawTime = d.Seed, d.Digest, d.DrawTime
	}
	return view
}

// Entrant is an entry in the middle of a draw. It has no pointers, so the collector need not look at millions of them.
type Entrant struct {
	UserID int64
	ticket [TicketLength]byte
	lot    [sha256.Size]byte
}

func NewEntrant(userID int64, ticket string) Entrant {
	e := Entrant{UserID: userID}
	copy(e.ticket[:], ticket)
	return e
}

// Is reports whether both are the same entry, drawn or not.
func (e Entrant) Is(other Entrant) bool { return e.UserID == other.UserID && e.ticket == other.ticket }

// Order puts the entrants in drawn order, and sets the digest. It gives the same result wherever and however often it runs.
func (d *Draw) Order(entrants []Entrant) {
	slices.SortFunc(entrants, func(a, b Entrant) int { return bytes.Compare(a.ticket[:], b.ticket[:]) })
	digest, separator := sha256.New(), []byte("\n")
	for i := range entrants {
		if i > 0 {
			digest.Write(separator)
		}
		digest.Write(entrants[i].ticket[:])
	}
	d.Digest = hex.EncodeToString(digest.Sum(nil))
	lots := d.Lots()
	for i := range entrants {
		lots.sum(entrants[i].lot[:0], entrants[i].ticket[:])
	}
	slices.SortFunc(entrants, func(a, b Entrant) int { return bytes.Compare(a.lot[:], b.lot[:]) })
}

// Pages returns the line's pages for up to n of the entrants, who are in drawn order. first must start a page.
func (d *Draw) Pages(entrants []Entrant, first, n int) (pages []LinePage) {
	for stretch := range slices.Chunk(entrants[first:min(first+n, len(entrants))], PagePlaces) {
		page := LinePage{VoucherID: d.VoucherID, ShopID: d.ShopID, Page: PageOf(int64(first)) + int64(len(pages)), FirstLot: hex.EncodeToString(stretch[0].lot[:])}
		var tickets strings.Builder
		for i := range stretch {
			page.Buyers = append(page.Buyers, stretch[i].UserID)
			tickets.Write(stretch[i].ticket[:])
			tickets.WriteByte('\n')
		}
		page.Tickets = tickets.String()
		pages = append(pages, page)
	}
	return pages
}

// Lots gives tickets the numbers by which they are ordered. It is not safe for concurrent use.
type Lots struct {
	mac    hash.Hash
	prefix []byte
}

// Lots needs the digest.
func (d *Draw) Lots() Lots { return Lots{hmac.New(sha256.New, []byte(d.Seed)), []byte(d.Digest + ":")} }

// Of returns a ticket's lot in hex.
func (l Lots) Of(ticket string) string { return hex.EncodeToString(l.sum(nil, []byte(ticket))) }

func (l Lots) sum(to, ticket []byte) []byte {
	l.mac.Reset()
	l.mac.Write(l.prefix)
	l.mac.Write(ticket)
	return l.mac.Sum(to)
}
