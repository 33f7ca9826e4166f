package message

import (
	"strings"
	"time"
	"unicode"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/provider/sms"
)

// Site is what a message needs to show times and links.
type Site struct {
	URL  string // "" if it is not known
	Zone *time.Location
}

func (s Site) won(o *model.Order) sms.Notice {
	text := model.Textf("“%s”已为您保留，请在 %s 前付款。", `"%s" is held for you. Pay by %s.`, oneLine(o.Title), s.spell(*o.DueTime))
	due := o.DueTime.In(s.Zone)
	return s.notice(sms.Won, o.Title, text, orderPage(o.ID),
		sms.Value{Name: "date", Text: due.Format("1月2日")}, sms.Value{Name: "time", Text: due.Format("15:04")})
}

func (s Site) wonFree(o *model.Order) sms.Notice {
	text := model.Textf("“%s”已放入您的订单，无需付款。", `"%s" is yours, with nothing to pay.`, oneLine(o.Title))
	return s.notice(sms.WonFree, o.Title, text, orderPage(o.ID))
}

func (s Site) closed(v *model.Voucher) sms.Notice {
	text := model.Textf("“%s”的候补已结束，本次未能轮到您。", `The line for "%s" has ended before your turn.`, oneLine(v.Title))
	return s.notice(sms.Closed, v.Title, text, model.VoucherPage(v.ID))
}

func (s Site) reminder(v *model.Voucher) sms.Notice {
	return s.notice(sms.Reminder, v.Title, s.opens(v), model.VoucherPage(v.ID), sms.Value{Name: "time", Text: v.BeginTime.In(s.Zone).Format("15:04")})
}

func (s Site) opens(v *model.Voucher) model.Text {
	return model.Textf("“%s”将于 %s 开始。", `"%s" opens at %s.`, oneLine(v.Title), s.spell(*v.BeginTime))
}

func (s Site) notice(topic sms.Topic, title string, text model.Text, page string, values ...sms.Value) sms.Notice {
	n := sms.Notice{Topic: topic, Text: text.Zh + "\n" + text.En, Title: title, Values: values}
	if s.URL != "" {
		n.Text += "\n" + s.URL + page
	}
	return n
}

func orderPage(id model.OrderID) string { return "/app/#/orders/" + id.String() }

// spell gives the offset too in English, whose reader may be a visitor with a phone on another time.
func (s Site) spell(t time.Time) model.Text {
	t = model.Shown(t, s.Zone)
	wall := strings.TrimSuffix(t.Format(time.DateTime), ":00")
	return model.Text{Zh: wall, En: wall + t.Format(" (UTC-07:00)")}
}

// oneLine keeps a title from adding lines of its own, or turning the text after it around.
func oneLine(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
	}), " ")
}
