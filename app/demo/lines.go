package demo

import (
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/order"
)

// formLines gives the cashier's shop a sold-out sale with a waiting list, a draw that is open, and one that has been made.
// The demo's buyer is in none of them, and so can try them.
func (p *play) formLines(owner, cashier model.Actor) {
	p.at(p.end.Add(-2 * time.Minute))
	crowd := make([]int64, 24)
	for i := range crowd {
		crowd[i] = p.customer(firstOfLines + i)
	}
	// An order that stayed unpaid would soon expire, and the line would drain while nobody looks.
	collect := func(id model.OrderID) {
		p.check(p.Counter.Redeem(p.ctx, cashier, order.Redemption{Presented: order.Presented{OrderID: id}, Collected: true}, ""))
	}

	crab := withDeadline(flashSale(voucher("蟹黄面 Crab noodles", 3900, 8800), 3, p.now, year))
	crab.Waitlist, crab.MaxCancels = form.Give(true), form.Give[int64](3)
	soldOut := p.publish(owner, crab)
	for _, buyer := range crowd[:3] {
		id, err := p.win(buyer, soldOut)
		p.check(nil, err)
		collect(id)
	}
	p.join(soldOut, crowd[3:7])

	p.join(p.publish(owner, draw(voucher("主厨晚宴 The chef’s table", 19900, 60000), 5, p.now, 7*day)), crowd[:12])

	made := p.publish(owner, draw(voucher("周年礼盒 Anniversary box", 990, 12800), 5, p.now, 30*time.Second))
	p.join(made, crowd)
	p.at(p.now.Add(30 * time.Second))
	p.persist(func() error { return p.Drawer.DrawDue(p.ctx) })
	for _, buyer := range crowd {
		place, err := p.Places.Of(p.ctx, buyer, made)
		if p.check(nil, err); err == nil && place.State == model.Won {
			collect(place.OrderID)
		}
	}
}

func (p *play) join(sale int64, buyers []int64) {
	for _, buyer := range buyers {
		p.persist(func() error {
			_, err := p.Lines.Join(p.ctx, buyer, sale, 0)
			return err
		})
	}
}

// persist retries a step that is harmless to repeat, since a slow disk can make it miss its deadline.
func (p *play) persist(step func() error) {
	err := step()
	for try := 1; try < tries && err != nil && p.err == nil; try++ {
		err = step()
	}
	p.check(nil, err)
}

func withDeadline(in form.Voucher) form.Voucher {
	in.PayWithin = form.Give(int64(time.Hour / time.Second))
	return in
}

func draw(in form.Voucher, stock int64, opens time.Time, lasts time.Duration) form.Voucher {
	in.Mode = form.Give(string(model.ModeDraw))
	return withDeadline(flashSale(in, stock, opens, lasts))
}
