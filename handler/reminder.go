package handler

import (
	"fmt"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/service/message"
)

func (h *Handler) setReminder(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Reminders.Set(r.Ctx, r.UserID, id)
}

func (h *Handler) reminder(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Reminders.Get(r.Ctx, r.UserID, id)
}

func (h *Handler) removeReminder(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Reminders.Remove(r.Ctx, r.UserID, id)
}

func (h *Handler) calendar(r *httpx.Request) (any, error) {
	id, english, site := r.PathID("id"), r.LinkInEnglish(), message.Site{URL: h.siteURL(r), Zone: h.site.Zone}
	if r.Err() != nil {
		return nil, r.Err()
	}
	file, err := h.Reminders.Calendar(r.Ctx, id, site, english)
	if err != nil {
		return nil, err
	}
	r.Gin.Header("Content-Disposition", fmt.Sprintf(`attachment; filename="sale-%d.ics"`, id))
	return httpx.File("text/calendar; charset=utf-8", file), nil
}
