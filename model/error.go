// Package model holds voucherd's entities, the order state table and the error type. It does no I/O.
package model

import (
	"errors"
	"fmt"
)

// Code is the stable, machine-readable name of a refusal.
type Code string

// The codes are part of the API: add to them, never rename one.
const (
	CodeSoldOut             Code = "sold_out"
	CodeAlreadyOrdered      Code = "already_ordered"
	CodeNotStarted          Code = "not_started"
	CodeEnded               Code = "ended"
	CodeNotOnSale           Code = "not_on_sale"
	CodePriceChanged        Code = "price_changed"
	CodeLimitReached        Code = "limit_reached"
	CodeTooManyCancels      Code = "too_many_cancels"
	CodeByDraw              Code = "by_draw"
	CodeNotSoldOut          Code = "not_sold_out"
	CodeNotDrawn            Code = "not_drawn"
	CodeNotUsableNow        Code = "not_usable_now"
	CodeOrderPending        Code = "order_pending"
	CodeInvalidPhone        Code = "invalid_phone"
	CodeInvalidCode         Code = "invalid_code"
	CodeInvalidPassword     Code = "invalid_password"
	CodeBanned              Code = "banned"
	CodeCannotDelete        Code = "cannot_delete"
	CodeShopClosed          Code = "shop_closed"
	CodeSMSUnavailable      Code = "sms_unavailable"
	CodeGatewayUnavailable  Code = "gateway_unavailable"
	CodeNotFound            Code = "not_found"
	CodeInvalid             Code = "invalid"
	CodeWrongState          Code = "wrong_state"
	CodeInsufficientBalance Code = "insufficient_balance"
	CodeQuotaExceeded       Code = "quota_exceeded"
	CodeRateLimited         Code = "rate_limited"
	CodeBadRequest          Code = "bad_request"
	CodeUnauthorized        Code = "unauthorized"
	CodeForbidden           Code = "forbidden"
	CodeNoRoute             Code = "no_route"
	CodeMethodNotAllowed    Code = "method_not_allowed"
	CodeTooLarge            Code = "too_large"
	CodeInternal            Code = "internal"
	CodeBusy                Code = "busy"
)

// Text is something that people read, in both of the product's languages.
type Text struct{ Zh, En string }

// In picks the language.
func (t Text) In(english bool) string {
	if english {
		return t.En
	}
	return t.Zh
}

// Textf formats both languages with the same arguments. An argument that is
// itself a Text appears in the matching language.
func Textf(zh, en string, args ...any) Text {
	format := func(pattern string, english bool) string {
		values := make([]any, len(args))
		for i, arg := range args {
			if text, ok := arg.(Text); ok {
				arg = text.In(english)
			}
			values[i] = arg
		}
		return fmt.Sprintf(pattern, values...)
	}
	return Text{format(zh, false), format(en, true)}
}

// Error is a refusal that may be shown to the caller.
type Error struct {
	Code    Code
	Message Text
	Field   string // the input at fault, if there is one
	Data    any    // details for programs
}

func (e *Error) Error() string { return e.Message.En }

// Is makes errors.Is compare codes, so that a refusal with details matches
// the plain one of its kind.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// AsError returns the refusal in err, or nil if err is something else.
func AsError(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

// IgnoreNotFound returns nil for a not_found refusal, and any other error as it is.
func IgnoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// Refuse builds an Error whose message is formatted by Textf.
func Refuse(code Code, zh, en string, args ...any) *Error {
	return &Error{Code: code, Message: Textf(zh, en, args...)}
}

// Invalid refuses one input. The message starts with the field's name.
func Invalid(field, zh, en string, args ...any) *Error {
	why := Textf(zh, en, args...)
	return &Error{Code: CodeInvalid, Field: field, Message: Textf("%s %s", "%s %s", field, why)}
}

// AlreadyOrdered tells a repeat buyer which order is theirs.
func AlreadyOrdered(id OrderID) *Error {
	return &Error{Code: CodeAlreadyOrdered, Message: Text{"禁止重复下单", "You have already ordered this voucher"}, Data: id}
}

// PriceChanged tells a buyer who saw another price what it is now.
func PriceChanged(fen int64) *Error {
	refusal := Refuse(CodePriceChanged, "售价已改为 ¥%s", "The price is now ¥%s", Yuan(fen))
	refusal.Data = fen
	return refusal
}

// Refusals that need no details.
var (
	ErrSoldOut      = Refuse(CodeSoldOut, "库存不足", "Sold out")
	ErrNotStarted   = Refuse(CodeNotStarted, "秒杀尚未开始", "The sale has not started")
	ErrEnded        = Refuse(CodeEnded, "秒杀已经结束", "The sale has ended")
	ErrExpired      = Refuse(CodeEnded, "优惠券已过期", "The voucher is past its use-by date")
	ErrNotOnSale    = Refuse(CodeNotOnSale, "优惠券已暂停销售", "The sale is paused")
	ErrShopClosed   = Refuse(CodeShopClosed, "店铺已关闭", "The shop has closed")
	ErrOrderPending = Refuse(CodeOrderPending, "订单处理中，请稍后重试", "The outcome is not known yet; ask again")

	ErrInvalidPhone = &Error{Code: CodeInvalidPhone, Field: "phone", Message: Text{"手机号格式错误", "That is not a mainland China mobile number"}}
	ErrInvalidCode  = &Error{Code: CodeInvalidCode, Field: "code", Message: Text{"验证码错误", "The code is wrong or has expired"}}

	ErrNotFound         = Refuse(CodeNotFound, "记录不存在", "Not found")
	ErrUserNotFound     = Refuse(CodeNotFound, "用户不存在", "No such user")
	ErrShopNotFound     = Refuse(CodeNotFound, "店铺不存在", "No such shop")
	ErrVoucherNotFound  = Refuse(CodeNotFound, "优惠券不存在", "No such voucher")
	ErrOrderNotFound    = Refuse(CodeNotFound, "订单不存在", "No such order")
	ErrPaymentNotFound  = Refuse(CodeNotFound, "支付记录不存在", "No such payment")
	ErrCheckoutNotFound = Refuse(CodeNotFound, "商户订单号不存在", "No such merchant order number")
	ErrBlogNotFound     = Refuse(CodeNotFound, "笔记不存在", "No such blog")
	ErrUploadNotFound   = Refuse(CodeNotFound, "图片不存在", "You have uploaded no such picture")

	ErrUploadTooLarge = Refuse(CodeTooLarge, "图片超过 %d MiB", "The picture is larger than %d MiB", MaxUploadBytes>>20)

	ErrUnauthorized = Refuse(CodeUnauthorized, "请先登录", "Please log in")
	ErrForbidden    = Refuse(CodeForbidden, "没有权限", "You are not allowed to do that")
	ErrBusy         = Refuse(CodeBusy, "系统繁忙，请稍后重试", "The service is busy; try again shortly")
	ErrInternal     = Refuse(CodeInternal, "服务器内部错误", "Internal error")
)
