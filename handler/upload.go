package handler

import (
	"context"
	"errors"
	"io"
	"mime/multipart"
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
)

var errNoFile = model.Invalid("file", "不能为空，请以 multipart/form-data 上传", "is required, as a part of multipart/form-data")

func (h *Handler) upload(r *httpx.Request) (any, error) {
	request := r.Gin.Request
	if request.ContentLength > maxUploadBody {
		return nil, model.ErrUploadTooLarge
	}
	// The server's own deadlines are too short for a phone on a weak signal.
	deadline := time.Now().Add(transferWithin)
	connection := http.NewResponseController(r.Gin.Writer)
	if err := errors.Join(connection.SetReadDeadline(deadline), connection.SetWriteDeadline(deadline.Add(httpx.SlowWithin))); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(httpx.AnswerWithin))
	defer cancel()

	request.Body = http.MaxBytesReader(r.Gin.Writer, request.Body, maxUploadBody)
	// A browser reads no refusal until it has sent everything.
	defer func() { _, _ = io.Copy(io.Discard, request.Body) }()
	part, err := filePart(request)
	if err != nil {
		return nil, err
	}
	return h.Uploads.Save(ctx, r.UserID, uploadReader{part})
}

func filePart(request *http.Request) (*multipart.Part, error) {
	form, err := request.MultipartReader()
	if err != nil {
		return nil, errNoFile
	}
	for {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return nil, errNoFile
		case err != nil:
			return nil, uploadFault(err)
		case part.FormName() == "file":
			return part, nil
		}
	}
}

// uploadReader tells the sender's faults from the disk's.
type uploadReader struct{ io.Reader }

func (u uploadReader) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = uploadFault(err)
	}
	return n, err
}

func uploadFault(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return model.ErrUploadTooLarge
	}
	return httpx.ErrBodyCut
}

func (h *Handler) deleteOwnUpload(r *httpx.Request) (any, error) {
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
