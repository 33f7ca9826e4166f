package model

// The kinds of work that see a user out. The subject is the user's ID.
const (
	WorkEraseAccount WorkKind = "erase_account"
	WorkEnforceBan   WorkKind = "enforce_ban"
)

// Ties is what keeps an account from being deleted.
type Ties struct {
	Unused      Sum           `json:"unused"`
	Unpaid      Sum           `json:"unpaid"`
	Refunding   Sum           `json:"refunding"`
	Balances    []TiedBalance `json:"balances"`
	SoleOwnerOf []TiedShop    `json:"soleOwnerOf"`
	LastAdmin   bool          `json:"lastAdmin"`
}

// TiedShop names a shop at which a user has something to settle.
type TiedShop struct {
	ShopID   int64  `json:"shopId"`
	ShopName string `json:"shopName"`
}

// TiedBalance is prepaid money that a user has left.
type TiedBalance struct {
	TiedShop
	Amount int64 `json:"amount"`
}

// namedShops keeps a refusal's message short. Its data has all the shops.
const namedShops = 5

// Refusal says what to do about each tie. It is nil if there is none.
func (t Ties) Refusal() error {
	var steps []Text
	for _, orders := range []struct {
		Sum
		zh, en string
	}{
		{t.Unused, "%d 个订单（¥%s）尚未使用，请先使用或退掉", "use or give back your unused orders (%d, ¥%s)"},
		{t.Unpaid, "%d 个订单（¥%s）尚未支付，请先取消", "cancel your unpaid orders (%d, ¥%s)"},
		{t.Refunding, "%d 笔退款（¥%s）尚未到账，请等待到账", "wait for your refunds to arrive (%d, ¥%s)"},
	} {
		if orders.Count > 0 {
			steps = append(steps, Textf(orders.zh, orders.en, orders.Count, Yuan(orders.Amount)))
		}
	}
	for _, b := range t.Balances[:min(len(t.Balances), namedShops)] {
		steps = append(steps, Textf("在「%s」还有余额 ¥%s，请先用完或请店铺退还", "ask %s to pay back your balance of ¥%s, or spend it", b.ShopName, Yuan(b.Amount)))
	}
	for _, shop := range t.SoleOwnerOf[:min(len(t.SoleOwnerOf), namedShops)] {
		steps = append(steps, Textf("你是「%s」唯一的店主，请先添加一位店主，或请管理员把你移出该店", "give %s another owner, or ask the admin to take you off its staff", shop.ShopName))
	}
	if t.LastAdmin {
		steps = append(steps, Text{"你是唯一的管理员，请先添加一位管理员", "add another admin, since you are the last"})
	}
	if len(steps) == 0 {
		return nil
	}
	all := steps[0]
	for _, step := range steps[1:] {
		all = Textf("%s；%s", "%s; %s", all, step)
	}
	refusal := Refuse(CodeCannotDelete, "暂时不能注销：%s", "The account cannot be deleted yet: %s", all)
	refusal.Data = t
	return refusal
}
