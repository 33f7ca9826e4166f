package handler

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

const (
	// transferWithin lets the largest picture through at 500 kbit/s.
	transferWithin = 3 * time.Minute
	// maxUploadBody leaves room for the form around the file.
	maxUploadBody = model.MaxUploadBytes + httpx.MaxBody
	// turnAwayWithin is how long an upload that is turned away may go on sending.
	turnAwayWithin = 250 * time.Millisecond
)

func (h *Handler) upload(r *httpx.Request) (any, error) {
	request := r.Gin.Request
	if request.ContentLength > maxUploadBody {
		return nil, model.ErrUploadTooLarge
	}
	request.Body = http.MaxBytesReader(r.Gin.Writer, request.Body, maxUploadBody)
	end, err := h.Uploads.Begin(r.UserID)
	if err != nil {
		return nil, turnAway(r, err)
	}
	defer end()

	// The server's own deadlines are too short for a phone on a weak signal.
	deadline := time.Now().Add(transferWithin)
	connection := http.NewResponseController(r.Gin.Writer)
	if err := errors.Join(connection.SetReadDeadline(deadline), connection.SetWriteDeadline(deadline.Add(httpx.SlowWithin))); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(httpx.AnswerWithin))
	defer cancel()

	name, err := h.Uploads.Save(ctx, r.UserID, func() (io.Reader, error) { return r.FormFile("file") })
	if model.AsError(err) == httpx.ErrPartHeader {
		return nil, turnAway(r, err)
	}
	drain(r)
	return name, err
}

// drain reads what is left of the body, since a browser reads no refusal until it has sent everything.
func drain(r *httpx.Request) { _, _ = io.Copy(io.Discard, r.Gin.Request.Body) }

// turnAway refuses an upload that may not keep its connection.
func turnAway(r *httpx.Request, refusal error) error {
	r.Gin.Header("Connection", "close")
	if http.NewResponseController(r.Gin.Writer).SetReadDeadline(time.Now().Add(turnAwayWithin)) == nil {
		drain(r)
	}
	return refusal
}

func (h *Handler) deleteOwnUpload(r *httpx.Request) (any, error) {
	if err := r.RefuseHead(); err != nil {
		return nil, err
	}
	name := r.Query("name")
	if r.Require("name", name != ""); r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Uploads.Delete(r.Ctx, r.UserID, name)
}

func (h *Handler) picture(r *httpx.Request) (any, error) {
	picture, err := h.Uploads.Open(r.Gin.Param("file"))
	if err != nil {
		return nil, err
	}
	return httpx.Responder(func(r *httpx.Request) error {
		defer picture.Close()
		if err := http.NewResponseController(r.Gin.Writer).SetWriteDeadline(time.Now().Add(transferWithin)); err != nil {
			return err
		}
		r.Gin.Header("Content-Type", picture.ContentType)
		r.Gin.Header("X-Content-Type-Options", "nosniff")
		r.Gin.Header("Cache-Control", "public, max-age=86400")
		http.ServeContent(r.Gin.Writer, r.Gin.Request, "", picture.Modified, picture)
		return nil
	}), nil
}
