package handler

import (
	"context"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/voucherd/voucherd/model"
)

const (
	// transferWithin lets the largest picture through at 500 kbit/s.
	transferWithin = 3 * time.Minute
	// maxUploadBody leaves room for the form around the file.
	maxUploadBody = model.MaxUploadBytes + maxBody
)

var errNoFile = model.Invalid("file", "不能为空，请以 multipart/form-data 上传", "is required, as a part of multipart/form-data")

func (h *Handler) upload(r *request) (any, error) {
	request := r.gin.Request
	if request.ContentLength > maxUploadBody {
		return nil, model.ErrUploadTooLarge
	}
	// The server's own deadlines are too short for a phone on a weak signal.
	deadline := time.Now().Add(transferWithin)
	connection := http.NewResponseController(r.gin.Writer)
	if err := errors.Join(connection.SetReadDeadline(deadline), connection.SetWriteDeadline(deadline.Add(reportWithin))); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(answerWithin))
	defer cancel()

	request.Body = http.MaxBytesReader(r.gin.Writer, request.Body, maxUploadBody)
	// A browser reads no refusal until it has sent everything.
	defer func() { _, _ = io.Copy(io.Discard, request.Body) }()
	part, err := filePart(request)
	if err != nil {
		return nil, err
	}
	return h.Uploads.Save(ctx, r.userID, uploadReader{part})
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
	return errBodyCut
}

func (h *Handler) deleteUpload(r *request) (any, error) {
	name := r.query("name")
	if r.Require("name", name != ""); r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Uploads.Delete(r.ctx, r.userID, name)
}

func (h *Handler) picture(r *request) (any, error) {
	picture, err := h.Uploads.Open(r.gin.Param("file"))
	if err != nil {
		return nil, err
	}
	return responder(func(r *request) error {
		defer picture.Close()
		if err := http.NewResponseController(r.gin.Writer).SetWriteDeadline(time.Now().Add(transferWithin)); err != nil {
			return err
		}
		r.gin.Header("Content-Type", picture.ContentType)
		r.gin.Header("X-Content-Type-Options", "nosniff")
		r.gin.Header("Cache-Control", "public, max-age=86400")
		http.ServeContent(r.gin.Writer, r.gin.Request, "", picture.Modified, picture)
		return nil
	}), nil
}
