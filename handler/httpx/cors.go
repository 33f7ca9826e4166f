package httpx

import (
	"net/http"

	"github.com/rs/cors"

	"github.com/voucherd/voucherd/service/idempotency"
)

// preflightSeconds is how long a browser may go by a preflight's answer, and so how long an origin that was removed can still send.
const preflightSeconds = 600

// AllowOrigins lets the pages of other sites call next from a browser. It only adds headers, and refuses nothing,
// so the site's own pages work under any name that a proxy gives them. No cookie is a login, so none is allowed.
func AllowOrigins(origins []string, next http.Handler) http.Handler {
	if len(origins) == 0 { // which the library would take for all
		return next
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowedHeaders: []string{"Accept-Language", "Authorization", "Content-Type", idempotency.Header},
		ExposedHeaders: []string{"Content-Disposition", "Retry-After"},
		MaxAge:         preflightSeconds,
	}).Handler(next)
}
