package demo

import (
	"fmt"
	"strconv"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
)

// The demo shops trade between these hours, which gives the charts a daily rhythm.
const opensAt, closesAt = 10, 22

type sampleShop struct {
	name, area             string
	typeID                 int64
	x, y                   float64
	price, score, comments int64
}

// sampleShops are made up. The first has the staff, the branches and the trade.
var sampleShops = []sampleShop{
	{"演示面馆 Demo Noodles", "大关", 1, 120.1492, 30.3161, 45, 47, 1280},
	{"演示火锅 Demo Hotpot", "运河上街", 1, 120.1515, 30.3334, 120, 48, 3035},
	{"演示咖啡 Demo Coffee", "拱宸桥", 1, 120.1409, 30.3218, 32, 45, 642},
	{"演示KTV Demo Karaoke", "大关", 2, 120.1530, 30.3105, 85, 44, 418},
	{"演示健身房 Demo Gym", "北部新城", 4, 120.1288, 30.3367, 160, 46, 205},
}

var sampleBranches = []sampleShop{
	{"演示面馆·东店 Demo Noodles East", "城东", 1, 120.1702, 30.3158, 45, 46, 410},
	{"演示面馆·南店 Demo Noodles South", "城南", 1, 120.1488, 30.2953, 45, 47, 388},
	{"演示面馆·西店 Demo Noodles West", "城西", 1, 120.1271, 30.3149, 45, 45, 265},
	{"演示面馆·北店 Demo Noodles North", "城北", 1, 120.1499, 30.3402, 45, 46, 172},
	{"演示面馆·车站店 Demo Noodles Station", "火车站", 1, 120.1655, 30.3011, 45, 44, 96},
}

// openShops creates shops, and returns the admin as an actor at each. headID is 0 unless they are branches.
func (p *play) openShops(admin, headID int64, samples []sampleShop) []model.Actor {
	return seq.Map(samples, func(s sampleShop) model.Actor {
		p.opened++
		id, err := p.Shops.Create(p.ctx, admin, form.Shop{
			Name: form.Give(s.name), TypeID: form.Give(s.typeID), Area: form.Give(s.area), HeadID: form.Give(headID),
			Address: form.Give("演示路 " + strconv.Itoa(p.opened) + " 号"), X: form.Give(s.x), Y: form.Give(s.y),
			AvgPrice: form.Give(s.price), Score: form.Give(s.score), Comments: form.Give(s.comments),
			Sold: form.Give(s.comments * 3), OpenHours: form.Give(fmt.Sprintf("%d:00-%d:00", opensAt, closesAt)),
		}, "")
		p.check(nil, err)
		return model.Actor{UserID: admin, ShopID: id, HeadID: headID, Role: model.RoleAdmin}
	})
}

// offers are the vouchers of the first shop.
type offers struct {
	sale, ordinary int64
	lunches        int64 // the first sale of a daily series, for the whole chain
}

// publishAll gives the shops their vouchers.
func (p *play) publishAll(shops []model.Actor) (first offers) {
	first.sale = p.publish(shops[0], flashSale(voucher("100元代金券 ¥100 voucher", 5900, 10000), 500, p.now, year))
	first.ordinary = p.publish(shops[0], voucher("50元代金券 ¥50 voucher", 4500, 5000))

	lunch := flashSale(voucher("工作日午市券 Weekday lunch", 8000, 10000), 100, p.opening(p.now), (closesAt-opensAt)*time.Hour)
	lunch.SubTitle, lunch.Repeat = form.Give("每天 10:00 开抢 Every day at 10:00"), form.Give(form.Repeat{Every: form.Give("day"), Times: form.Give[int64](31)})
	lunch.LimitPerBuyer, lunch.ValidDays, lunch.AllBranches = form.Give[int64](2), form.Give[int64](30), form.Give(true)
	lunch.UseHours = hours("11:00", "14:00", 1, 2, 3, 4, 5)
	first.lunches = p.publish(shops[0], lunch)

	tomorrow := p.opening(p.end.Add(day))
	set := flashSale(voucher("双人套餐 Set for two", 9900, 23800), 50, tomorrow, year)
	set.UseFrom, set.ClosedDates = form.Give(tomorrow.Add(3*day)), form.Give([]form.Field[string]{form.Give(model.DayOf(p.end.Add(14*day), p.zone).Date())})
	p.publish(shops[1], set)
	coffee := flashSale(voucher("免费咖啡 A free coffee", 0, 2800), 200, p.now, year)
	coffee.ValidDays = form.Give[int64](7)
	p.publish(shops[2], coffee)
	night := voucher("周末夜场 Weekend nights", 9900, 30000)
	night.UseHours = hours("22:00", "02:00", 5, 6)
	p.publish(shops[3], night)
	for _, shop := range shops[1:] {
		p.publish(shop, voucher("30元代金券 ¥30 voucher", 2500, 3000))
	}
	return first
}

// opening is when the shops open on t's day.
func (p *play) opening(t time.Time) time.Time {
	return model.Stored(model.DayOf(t, p.zone).Start.Add(opensAt * time.Hour))
}

func (p *play) publish(at model.Actor, in form.Voucher) int64 {
	id, err := p.Vouchers.Publish(p.ctx, at, in.Type.Value, in, "")
	p.check(nil, err)
	return id
}

func voucher(title string, price, value int64) form.Voucher {
	return form.Voucher{
		Title: form.Give(title), PayValue: form.Give(price), ActualValue: form.Give(value),
		Terms: form.Terms{Rules: form.Give("仅限到店使用，不找零。\nIn the shop only. No change is given.")},
	}
}

func flashSale(in form.Voucher, stock int64, opens time.Time, lasts time.Duration) form.Voucher {
	in.Type, in.Stock = form.Give(model.VoucherSeckill), form.Give(stock)
	in.BeginTime, in.EndTime = form.Give(model.Stored(opens)), form.Give(model.Stored(opens.Add(lasts)))
	return in
}

func hours(from, to string, days ...int64) form.Field[[]form.Hours] {
	return form.Give([]form.Hours{{Days: seq.Map(days, form.Give), From: form.Give(from), To: form.Give(to)}})
}
