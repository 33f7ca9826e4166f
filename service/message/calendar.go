package message

import (
	"context"
	"fmt"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/voucherd/voucherd/model"
)

// maxEvent keeps a sale that runs for weeks from covering a calendar.
const maxEvent = 30 * time.Minute

// Calendar returns an iCalendar file with a listed sale's opening, and an alarm at the time of its reminders.
func (s *Reminders) Calendar(ctx context.Context, voucherID int64, site Site, english bool) ([]byte, error) {
	v, err := s.catalog.ListedVoucher(ctx, voucherID)
	if err != nil {
		return nil, err
	}
	if v.Type != model.VoucherSeckill {
		return nil, errNoSale
	}
	calendar := ics.NewCalendarFor("voucherd")
	calendar.SetMethod(ics.MethodPublish)
	// With the same UID and a higher sequence, the file of a sale that was moved replaces the earlier one.
	event := calendar.AddEvent(fmt.Sprintf("voucher-%d-%d@voucherd", v.ID, v.CreateTime.UnixMilli()))
	event.SetSequence(int(max(0, v.UpdateTime.Sub(v.CreateTime)/time.Second)))
	event.SetDtStampTime(v.UpdateTime)
	event.SetStartAt(*v.BeginTime)
	event.SetEndAt(model.Stored(v.BeginTime.Add(max(time.Second, min(maxEvent, v.Closes().Sub(*v.BeginTime))))))
	event.SetTimeTransparency(ics.TransparencyTransparent)

	// The library escapes commas and semicolons, but would let a carriage return through.
	summary, link := model.Textf("开抢：%s", "Sale opens: %s", oneLine(v.Title)).In(english), site.URL+model.VoucherPage(v.ID)
	event.SetSummary(summary)
	event.SetDescription(site.opens(v).In(english) + "\n" + link) // not every calendar shows the URL
	event.SetURL(link)

	alarm := event.AddAlarm()
	alarm.SetAction(ics.ActionDisplay)
	alarm.SetTrigger(fmt.Sprintf("-PT%dM", model.RemindBefore/time.Minute))
	alarm.SetDescription(summary)
	return []byte(calendar.Serialize(ics.WithNewLineWindows)), nil
}
