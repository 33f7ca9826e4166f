package demo

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/voucherd/voucherd/app/wiring"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/service"
	"github.com/voucherd/voucherd/service/order"
)

const (
	day  = 24 * time.Hour
	year = 372 * day
	// tries is how often a step is made before the demo gives up.
	tries = 10
)

// play acts out the demo's past. It keeps its first error and carries on, so that no step has to check for one.
type play struct {
	*wiring.Services
	ctx      context.Context
	users    *accountrepo.Users
	redis    *cache.Embedded
	zone     *time.Location
	now, end time.Time
	opened   int // shops so far
	err      error
}

func (p *play) check(_ any, err error) {
	if p.err == nil {
		p.err = err
	}
}

// at sets both clocks.
func (p *play) at(t time.Time) {
	p.now = t
	p.redis.SetTime(t)
}

func (p *play) user(n int, name string) int64 {
	ids, err := p.users.Ensure(p.ctx, []model.Phone{phone(n)}, func(phone model.Phone) model.User {
		return model.User{Phone: phone, NickName: name, CreateTime: p.now, UpdateTime: p.now}
	})
	p.check(nil, err)
	return ids[phone(n)].ID
}

func (p *play) customer(n int) int64 { return p.user(n, "顾客 Buyer "+strconv.Itoa(n)) }

// order reads one of the buyer's orders. After an error it returns an empty one.
func (p *play) order(buyer int64, id model.OrderID) *model.Order {
	o, err := p.Guard.Buyer(p.ctx, buyer, id)
	p.check(nil, err)
	return cmp.Or(o, &model.Order{})
}

// run returns the ID of the flash sale that is still running.
func (p *play) run() int64 {
	p.at(p.end.Add(-7 * day))
	admin := p.user(adminNumber, "演示管理员 Demo admin")
	p.check(nil, p.users.MakeAdmins(p.ctx, []int64{admin}))
	p.user(ownerNumber, "演示店主 Demo owner")
	buyer := p.user(buyerNumber, "演示顾客 Demo buyer")
	shops := p.openShops(admin, 0, sampleShops)
	boss, branches := shops[0], p.openShops(admin, shops[0].ShopID, sampleBranches)
	cashier := model.Actor{UserID: p.user(cashierNumber, "演示收银员 Demo cashier"), ShopID: boss.ShopID, Role: model.RoleCashier}
	p.check(p.Staff.Put(p.ctx, boss, hire(ownerNumber, model.RoleOwner, "店长 Manager")))
	p.check(p.Staff.Put(p.ctx, boss, hire(cashierNumber, model.RoleCashier, "前台 Front desk")))
	p.check(p.Balances.TopUp(p.ctx, cashier, string(phone(buyerNumber)), form.Give[int64](20000), "demo"))

	sold := p.publishAll(shops)
	p.trade(cashier, branches, sold)
	p.formLines(boss, cashier)
	p.writeBlogs(buyer, boss.ShopID)

	// The buyer starts with a code to try at the counter.
	p.at(p.end.Add(-time.Minute))
	id, err := p.Purchases.Buy(p.ctx, model.Bid{UserID: buyer}, form.Give(sold.ordinary), "")
	p.check(nil, err)
	p.check(p.Orders.Pay(p.ctx, buyer, p.order(buyer, id)))
	return sold.sale
}

// trade has a crowd order, pay, redeem and withdraw, until a few minutes ago.
func (p *play) trade(cashier model.Actor, branches []model.Actor, sold offers) {
	dice := rand.New(rand.NewPCG(11, 11))
	for n := firstOfCrowd; p.err == nil; n++ {
		p.at(p.now.Add(time.Duration(2+dice.IntN(80)) * time.Minute))
		if p.now.After(p.end.Add(-5 * time.Minute)) {
			return
		}
		if hour := p.now.In(p.zone).Hour(); hour < opensAt || hour >= closesAt {
			continue
		}
		buyer := p.customer(n)
		var id model.OrderID
		counter := cashier
		switch lunch := p.lunchNow(cashier.ShopID, sold.lunches); {
		case lunch != 0:
			id, p.err = p.win(buyer, lunch)
			counter = branches[dice.IntN(len(branches))]
		case dice.IntN(4) == 0:
			id, p.err = p.Purchases.Buy(p.ctx, model.Bid{UserID: buyer}, form.Give(sold.ordinary), "")
		default:
			id, p.err = p.win(buyer, sold.sale)
		}
		p.at(p.now.Add(time.Minute))
		p.finish(cashier, counter, n, buyer, id, dice.IntN(10))
	}
}

// lunchNow returns the sale of the series that can be bought now and used in a few minutes, or 0.
func (p *play) lunchNow(shopID, seriesID int64) int64 {
	listing, err := p.Catalog.Vouchers(p.ctx, shopID)
	if p.check(nil, err); err != nil {
		return 0
	}
	for _, v := range listing.Data {
		if v.SeriesID == seriesID && v.OnSale(p.now) == nil && v.Forbids(p.now, p.zone) == "" && v.Forbids(p.now.Add(5*time.Minute), p.zone) == "" {
			return v.ID
		}
	}
	return 0
}

// win retries as a buyer does, since a slow disk can make a batch miss its deadline.
func (p *play) win(buyer, sale int64) (id model.OrderID, err error) {
	for range tries {
		if id, err = p.Seckill.Buy(p.ctx, model.Bid{UserID: buyer}, sale); err == nil {
			break
		}
		if earlier, ok := service.Public(err).Data.(model.OrderID); ok {
			return earlier, nil
		}
	}
	return id, err
}

// finish takes an order as far as fate, from 0 to 9, says: unpaid, cancelled, paid, refunded or redeemed at counter.
func (p *play) finish(cashier, counter model.Actor, n int, buyer int64, id model.OrderID, fate int) {
	o := p.order(buyer, id)
	switch fate {
	case 0:
		return
	case 1:
		p.check(p.Orders.Cancel(p.ctx, buyer, o))
		return
	case 2, 3:
		p.check(p.Counter.Redeem(p.ctx, counter, order.Redemption{Presented: order.Presented{OrderID: id}, Collected: true}, ""))
		return
	}
	p.check(p.Balances.TopUp(p.ctx, cashier, string(phone(n)), form.Give[int64](10000), "demo-"+id.String()))
	p.check(p.Orders.Pay(p.ctx, buyer, o))
	p.at(p.now.Add(time.Minute))
	switch fate {
	case 4:
		p.check(p.Orders.Refund(p.ctx, buyer, o))
	case 5, 6, 7:
		code, err := p.Orders.RedeemCode(p.ctx, o)
		p.check(nil, err)
		p.check(p.Counter.Redeem(p.ctx, counter, order.Redemption{Presented: order.Presented{Code: code}}, ""))
	}
}

func hire(number int, role model.Role, name string) form.Staff {
	return form.Staff{Phone: form.Give(string(phone(number))), Role: form.Give(string(role)), Badge: form.Badge{Name: form.Give(name)}}
}
