package history

import "slices"

// The rules of an order's life after the purchase. Nobody in a history undoes a redemption.
const (
	MovedOnce  Rule = "an acknowledged move happened once, and a refused one did not"
	EventsLead Rule = "an order's events lead to its status"
	OwnReply   Rule = "a move is acknowledged to one request, with its own order"
	Grounded   Rule = "a request is refused only for a reason of its own"
	BornPaid   Rule = "a free order is stored together with its payment"
)

// expire is the one move that nobody asks for.
const expire Action = "expire"

// subject is what may take effect only once, however often it is tried.
type subject struct {
	action Action
	id     int64 // the order, or the buyer if there is none yet
	key    string
}

func (t Try) subject() subject {
	if t.Action == TopUp || t.Action == BuyOrdinary {
		return subject{t.Action, t.Buyer, t.Key}
	}
	return subject{t.Action, t.Order, t.Key}
}

// bounds says how often something can have happened, by the answers alone.
type bounds struct{ least, most int64 }

func (b bounds) allow(n int64) bool { return b.least <= n && n <= b.most }

// boundsOf gathers the tries of each subject. One that was only ever refused is left out, and so allows only 0.
func boundsOf(tries []Try) map[subject]bounds {
	asked := map[subject]bounds{}
	for _, try := range tries {
		s := try.subject()
		switch try.Outcome() {
		case Won:
			asked[s] = bounds{1, 1}
		case Unknown:
			asked[s] = bounds{asked[s].least, 1}
		}
	}
	return asked
}

func (j *judge) births() {
	for _, o := range j.Orders {
		if o.Price != 0 {
			j.require(o.PayType != free, BornPaid, "%+v was not free", o)
			continue
		}
		events, payType := j.events[o.ID], free
		if o.Status == cancelled {
			payType = 0
		}
		j.require(len(events) > 0 && events[0].Move == Pay && events[0].Time.Equal(o.Created) && o.PayType == payType, BornPaid,
			"%+v has the events %+v", o, events)
	}
}

func (j *judge) moves() {
	for _, o := range j.Orders {
		made := map[Action]int64{}
		for _, e := range j.events[o.ID] {
			made[e.Move]++
		}
		if o.PayType == byAlipay {
			made[Pay]-- // the gateway's, which payments judges
		}
		for _, move := range []Action{Pay, Cancel, Redeem, Refund} {
			want := j.asked[subject{action: move, id: o.ID}]
			if move == Pay && o.Price == 0 {
				want = bounds{1, 1} // its birth, however often it is paid after that
			}
			j.require(want.allow(made[move]), MovedOnce, "order %d has %d %s events, for %+v", o.ID, made[move], move, want)
		}
		j.require(made[expire] <= 1, MovedOnce, "order %d expired %d times", o.ID, made[expire])
	}
}

func (j *judge) replies() {
	told := map[subject]bool{}
	for _, try := range j.Tries {
		if try.Code == OK && slices.Contains([]Action{Pay, Cancel, Refund}, try.Action) {
			j.require(try.Shown == try.Order, OwnReply, "%s of order %d showed order %d", try.Action, try.Order, try.Shown)
			j.require(!told[try.subject()] || try.Action == Pay && j.Price == 0, OwnReply, "%s of order %d succeeded twice", try.Action, try.Order)
			told[try.subject()] = true
		}
	}
}

// grounds finds a request that was given the refusal of another in its batch.
func (j *judge) grounds() {
	for _, try := range j.Tries {
		grounded := true
		switch try.Code {
		case "wrong_state":
			grounded = j.mayBeInWrongState(try)
		case "limit_reached":
			grounded = try.Action == Buy && try.unit() > j.Limit
		case "insufficient_balance":
			grounded = try.Action == Pay && j.Price > 0 && j.mayLackMoney(try)
		case "invalid":
			grounded = try.Action == Notify && j.reusesTransaction(try)
		}
		j.require(grounded, Grounded, "%s of order %d by buyer %d gave %q", try.Action, try.Order, try.Buyer, try.Code)
	}
}

// mayBeInWrongState is false if the order surely stood ready for the move all through the try.
func (j *judge) mayBeInWrongState(try Try) bool {
	left := func(status int) bool {
		return slices.ContainsFunc(j.events[try.Order], func(e Event) bool { return e.From == status && !e.Time.After(try.End) })
	}
	if j.Price == 0 { // such an order is ready for every move from its birth
		return left(paid)
	}
	switch o := j.byID[try.Order]; try.Action {
	case Pay, Cancel:
		return left(unpaid) || o.PayBy.Valid && !o.PayBy.Time.After(try.End)
	case Redeem, Refund:
		return left(paid) || o.PayType == 0 || !j.wonBefore(try, func(t Try) bool { return t.Order == o.ID && (t.Action == Pay || t.Action == Notify) })
	default:
		return false
	}
}

// wonBefore reports whether a try that matches had succeeded when this one began.
func (j *judge) wonBefore(try Try, match func(Try) bool) bool {
	return slices.ContainsFunc(j.Tries, func(t Try) bool { return t.Code == OK && !t.End.After(try.Start) && match(t) })
}

func (j *judge) statuses() {
	for _, o := range j.Orders {
		status, unbroken := unpaid, true
		for _, e := range j.events[o.ID] {
			status, unbroken = e.To, unbroken && e.From == status
		}
		j.require(unbroken && status == o.Status, EventsLead, "order %d is in status %d after %+v", o.ID, o.Status, j.events[o.ID])
	}
}
