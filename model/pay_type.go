package model

import (
	"maps"
	"slices"
)

// PayType is how an order was paid.
type PayType int

// The first three are hm-dianping's.
const (
	NotPaid PayType = iota
	PayBalance
	PayAlipay
	PayWeChat
	PayCounter
	PayFree
	PayOther // an imported order's, if it is none of hm-dianping's
)

var payTypeNames = map[PayType]Text{
	PayBalance: {"余额", "balance"}, PayAlipay: {"支付宝", "Alipay"},
	PayWeChat: {"微信", "WeChat"}, PayCounter: {"到店付款", "counter"}, PayFree: {"免费", "free"}, PayOther: {"其他", "other"},
}

// Name is the pay type in words; it is empty for NotPaid.
func (p PayType) Name() Text { return payTypeNames[p] }

// gatewayKeys name the gateways in settings, routes and the outbox.
var gatewayKeys = map[PayType]string{PayAlipay: "alipay", PayWeChat: "wechat"}

// Gateways lists the pay types that go through a payment gateway.
func Gateways() []PayType { return slices.Sorted(maps.Keys(gatewayKeys)) }

// Key is the gateway's name for programs; it is empty for any other pay type.
func (p PayType) Key() string { return gatewayKeys[p] }

// Gateway reports whether the money went through a payment gateway.
func (p PayType) Gateway() bool { return p.Key() != "" }

// External reports whether the money came from outside voucherd and the till, so that a refund is owed until someone sends it.
func (p PayType) External() bool { return p.Gateway() || p == PayOther }
