package demo

import (
	"cmp"
	"context"
	"fmt"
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

const day = 24 * time.Hour

// The demo shops trade between these hours, which gives the charts a daily rhythm.
const opensAt, closesAt = 10, 22

// sampleShops are made up. The first has the staff and the trade.
var sampleShops = []struct {
	name, area             string
	typeID                 int64
	x, y                   float64
	price, score, comments int64
}{
	{"演示面馆 Demo Noodles", "大关", 1, 120.1492, 30.3161, 45, 47, 1280},
	{"演示火锅 Demo Hotpot", "运河上街", 1, 120.1515, 30.3334, 120, 48, 3035},
	{"演示咖啡 Demo Coffee", "拱宸桥", 1, 120.1409, 30.3218, 32, 45, 642},
	{"演示KTV Demo Karaoke", "大关", 2, 120.1530, 30.3105, 85, 44, 418},
	{"演示健身房 Demo Gym", "北部新城", 4, 120.1288, 30.3367, 160, 46, 205},
}

// play acts out the demo's past. It keeps its first error and carries on, so that no step has to check for one.
type play struct {
	*wiring.Services
	ctx      context.Context
	users    *accountrepo.Users
	redis    *cache.Embedded
	zone     *time.Location
	now, end time.Time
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
	return ids[phone(n)]
}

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
	var shops []int64
	for i, s := range sampleShops {
		id, err := p.Shops.Create(p.ctx, admin, form.Shop{
			Name: form.Give(s.name), TypeID: form.Give(s.typeID), Area: form.Give(s.area),
			Address: form.Give("演示路 " + strconv.Itoa(i+1) + " 号"), X: form.Give(s.x), Y: form.Give(s.y),
			AvgPrice: form.Give(s.price), Score: form.Give(s.score), Comments: form.Give(s.comments),
			Sold: form.Give(s.comments * 3), OpenHours: form.Give(fmt.Sprintf("%d:00-%d:00", opensAt, closesAt)),
		}, "")
		p.check(nil, err)
		shops = append(shops, id)
	}
	boss := model.Actor{UserID: admin, ShopID: shops[0], Role: model.RoleAdmin}
	cashier := model.Actor{UserID: p.user(cashierNumber, "演示收银员 Demo cashier"), ShopID: shops[0], Role: model.RoleCashier}
	p.check(p.Staff.Put(p.ctx, boss, string(phone(ownerNumber)), model.RoleOwner))
	p.check(p.Staff.Put(p.ctx, boss, string(phone(cashierNumber)), model.RoleCashier))
	p.check(p.Balances.TopUp(p.ctx, cashier, string(phone(buyerNumber)), form.Give[int64](20000), "demo"))

	sale := p.voucher(admin, shops[0], "100元代金券 ¥100 voucher", 5900, 10000, 500, p.now)
	ordinary := p.voucher(admin, shops[0], "50元代金券 ¥50 voucher", 4500, 5000, 0, time.Time{})
	p.voucher(admin, shops[1], "双人套餐 Set for two", 9900, 23800, 50, model.DayOf(p.end, p.zone).End.Add(10*time.Hour))
	for _, shop := range shops[1:] {
		p.voucher(admin, shop, "30元代金券 ¥30 voucher", 2500, 3000, 0, time.Time{})
	}
	p.trade(cashier, sale, ordinary)

	// The buyer starts with a code to try at the counter.
	p.at(p.end.Add(-time.Minute))
	id, err := p.Purchases.Buy(p.ctx, model.Bid{UserID: buyer}, form.Give(ordinary), "")
	p.check(nil, err)
	p.check(p.Orders.Pay(p.ctx, buyer, p.order(buyer, id)))
	return sale
}

// voucher publishes a flash sale or, with no stock, an ordinary voucher.
func (p *play) voucher(admin, shop int64, title string, price, value, stock int64, opens time.Time) int64 {
	in := form.Voucher{
		Title: form.Give(title), PayValue: form.Give(price), ActualValue: form.Give(value),
		SubTitle: form.Give("每天可用 Valid every day"),
		Terms:    form.Terms{Rules: form.Give("仅限到店使用，不找零。\nIn the shop only. No change is given.")},
	}
	voucherType := model.VoucherOrdinary
	if stock > 0 {
		voucherType = model.VoucherSeckill
		in.Stock, in.BeginTime, in.EndTime = form.Give(stock), form.Give(model.Stored(opens)), form.Give(model.Stored(opens.Add(372*day)))
	}
	id, err := p.Vouchers.Publish(p.ctx, model.Actor{UserID: admin, ShopID: shop, Role: model.RoleAdmin}, voucherType, in, "")
	p.check(nil, err)
	return id
}

// trade has a crowd order, pay, redeem and withdraw, until a few minutes ago.
func (p *play) trade(cashier model.Actor, sale, ordinary int64) {
	dice := rand.New(rand.NewPCG(11, 11))
	for n := firstOfCrowd; p.err == nil; n++ {
		p.at(p.now.Add(time.Duration(2+dice.IntN(80)) * time.Minute))
		if p.now.After(p.end.Add(-5 * time.Minute)) {
			return
		}
		if hour := p.now.In(p.zone).Hour(); hour < opensAt || hour >= closesAt {
			continue
		}
		buyer := p.user(n, "顾客 Buyer "+strconv.Itoa(n))
		var id model.OrderID
		if dice.IntN(4) == 0 {
			id, p.err = p.Purchases.Buy(p.ctx, model.Bid{UserID: buyer}, form.Give(ordinary), "")
		} else {
			id, p.err = p.win(buyer, sale)
		}
		p.at(p.now.Add(time.Minute))
		p.finish(cashier, n, buyer, id, dice.IntN(10))
	}
}

// win retries as a buyer does, since a slow disk can make a batch miss its deadline.
func (p *play) win(buyer, sale int64) (id model.OrderID, err error) {
	const tries = 10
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

// finish takes an order as far as fate, from 0 to 9, says: unpaid, cancelled, paid, refunded or redeemed.
func (p *play) finish(cashier model.Actor, n int, buyer int64, id model.OrderID, fate int) {
	o := p.order(buyer, id)
	switch fate {
	case 0:
		return
	case 1:
		p.check(p.Orders.Cancel(p.ctx, buyer, o))
		return
	case 2, 3:
		p.check(p.Counter.Redeem(p.ctx, cashier, order.Redemption{Presented: order.Presented{OrderID: id}, Collected: true}, ""))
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
		p.check(p.Counter.Redeem(p.ctx, cashier, order.Redemption{Presented: order.Presented{Code: code}}, ""))
	}
}
