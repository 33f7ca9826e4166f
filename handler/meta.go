package handler

import (
	_ "embed" // the API reference
	"time"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

//go:embed openapi.yaml
var openAPI []byte

func (h *Handler) health(*httpx.Request) (any, error) { return nil, nil }

func (h *Handler) ready(r *httpx.Request) (any, error) { return nil, h.site.Ready(r.Ctx) }

// meta gives pages the server's clock for countdowns, the zone in which to show times, the ways to pay, and what is sent by SMS.
func (h *Handler) meta(*httpx.Request) (any, error) {
	payTypes, payChannels := h.Checkouts.Offered()
	return struct {
		Time        time.Time          `json:"time"`
		Timezone    string             `json:"timezone"`
		Version     string             `json:"version"`
		PublicURL   string             `json:"publicUrl,omitzero"`
		PayTypes    []model.PayType    `json:"payTypes"`
		PayChannels []model.PayChannel `json:"payChannels"`
		Reminders   bool               `json:"reminders"`
		WinMessages bool               `json:"winMessages"`
	}{
		h.site.Clock.Now(), h.site.Zone.String(), h.site.Version, h.site.PublicURL, payTypes, payChannels,
		h.Courier.Sends(model.MessageReminder), h.Courier.Sends(model.MessageWon),
	}, nil
}

func (h *Handler) openAPI(*httpx.Request) (any, error) {
	return httpx.File("application/yaml", openAPI), nil
}
