package handler

import (
	_ "embed" // the API reference
	"time"
)

//go:embed openapi.yaml
var openAPI []byte

func (h *Handler) health(*request) (any, error) { return nil, nil }

func (h *Handler) ready(r *request) (any, error) { return nil, h.Ready(r.ctx) }

// meta gives pages the server's clock for countdowns, and the zone in which to show times.
func (h *Handler) meta(*request) (any, error) {
	return struct {
		Time     time.Time `json:"time"`
		Timezone string    `json:"timezone"`
		Version  string    `json:"version"`
	}{h.Now(), h.cfg.Zone.String(), h.version}, nil
}

func (h *Handler) openAPI(*request) (any, error) { return file("application/yaml", openAPI), nil }
