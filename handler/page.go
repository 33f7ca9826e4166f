package handler

import (
	"net/http"

	"github.com/voucherd/voucherd/web"
)

func (h *Handler) home(*request) (any, error) {
	return responder(func(r *request) error {
		r.gin.Header("Location", "app/")
		r.gin.Status(http.StatusFound)
		return nil
	}), nil
}

// page serves the files of one folder of the embedded pages.
func (h *Handler) page(folder string) endpoint {
	return func(*request) (any, error) {
		return responder(func(r *request) error {
			http.ServeFileFS(r.gin.Writer, r.gin.Request, web.Files, folder+r.gin.Param("file"))
			return nil
		}), nil
	}
}
