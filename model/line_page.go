package model

import "strings"

// PagePlaces is how many places a LinePage has. Stored pages depend on it.
const PagePlaces = 500

// LinePage is a stretch of a line. With pages, a draw writes a row for 500 entries, and a position is found without counting rows.
type LinePage struct {
	VoucherID, Page, ShopID int64
	Buyers                  []int64 `gorm:"serializer:json"` // only ever added to
	Gone                    string  // a 1 for each place that was left, up to the last of those
	// A draw's page has these too.
	FirstLot string
	Tickets  string // each followed by a line break
}

// PageOf returns the number of the page that has a place.
func PageOf(place int64) int64 { return place / PagePlaces }

func (p *LinePage) start() int64 { return p.Page * PagePlaces }

// Leave gives up one of the page's places.
func (p *LinePage) Leave(place int64) {
	i := int(place - p.start())
	gone := p.Gone + strings.Repeat("0", max(0, i+1-len(p.Gone)))
	p.Gone = gone[:i] + "1" + gone[i+1:]
}

// Stayed counts the page's places that are ahead of the given one, and were not left.
func (p *LinePage) Stayed(before int64) int64 {
	places := min(max(before-p.start(), 0), PagePlaces)
	return places - int64(strings.Count(p.Gone[:min(int(places), len(p.Gone))], "1"))
}

// Next returns up to n of the page's buyers who have not left, from a place on, and the place after those.
func (p *LinePage) Next(place, n int64) (entries []LineEntry, after int64) {
	i := int(place - p.start())
	for ; i < len(p.Buyers) && int64(len(entries)) < n; i++ {
		if i >= len(p.Gone) || p.Gone[i] != '1' {
			entries = append(entries, LineEntry{VoucherID: p.VoucherID, UserID: p.Buyers[i], ShopID: p.ShopID, Place: p.start() + int64(i)})
		}
	}
	return entries, p.start() + int64(i)
}

// PlaceOfTicket returns the place of a ticket, and false if the page does not have it.
func (p *LinePage) PlaceOfTicket(ticket string) (int64, bool) {
	i := strings.Index(p.Tickets, ticket+"\n")
	return p.start() + int64(i/TicketLineLength), i >= 0
}

// Positions returns a function that gives the position of a place in line. The pages are all from the front's on, and need only Gone.
func Positions(pages []LinePage, front int64) func(place int64) int64 {
	stayedUpTo := make([]int64, len(pages)+1) // by page
	for i := range pages {
		stayedUpTo[i+1] = stayedUpTo[i] + pages[i].Stayed(MaxPlaces)
	}
	stayedBefore := func(place int64) int64 {
		i := PageOf(place) - PageOf(front)
		return stayedUpTo[i] + pages[i].Stayed(place)
	}
	return func(place int64) int64 { return stayedBefore(place) - stayedBefore(front) + 1 }
}
