package model

import "time"

// ShopType is a category of shops.
type ShopType struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Icon string `json:"icon"`
	Sort int64  `json:"sort"`
}

// Shop is a business that issues vouchers.
type Shop struct {
	ID         int64      `json:"id"`
	Name       string     `json:"name"`
	TypeID     int64      `json:"typeId"`
	Images     string     `json:"images"` // comma-joined
	Area       string     `json:"area"`
	Address    string     `json:"address"`
	X          float64    `json:"x"`        // longitude
	Y          float64    `json:"y"`        // latitude
	AvgPrice   int64      `json:"avgPrice"` // yuan
	Sold       int64      `json:"sold"`
	Comments   int64      `json:"comments"`
	Score      int64      `json:"score"` // tenths
	OpenHours  string     `json:"openHours"`
	HeadID     int64      `json:"headId,omitzero"` // set for a branch
	CloseTime  *time.Time `json:"closeTime,omitzero"`
	CreateTime time.Time  `json:"createTime"`
	UpdateTime time.Time  `json:"updateTime"`
	Distance   *float64   `json:"distance,omitzero" gorm:"-"` // metres, in a search near a point
}

// Accounts are a shop's own at the gateways. Where it has none, the site's is paid.
type Accounts map[PayType]string

// AccountsView is as much of them as may be shown. Alipay's token is a secret.
type AccountsView struct {
	WeChatSubMchID string `json:"wechatSubMchId,omitzero"`
	AlipayTokenEnd string `json:"alipayAppAuthTokenEnd,omitzero"`
}

// View shows enough to tell one account from another.
func (a Accounts) View() AccountsView {
	token := a[PayAlipay]
	return AccountsView{a[PayWeChat], token[max(0, len(token)-4):]}
}

// MaxCount keeps counts inside a 32-bit column, with room to add to them.
const MaxCount = 1_000_000_000

// ShopQuery finds shops of one type, or of all when TypeID is 0.
type ShopQuery struct {
	TypeID     int64
	SortBy     string // "comments", "score" or ""
	Near       *Point
	Page       Page
	WithClosed bool
}
