package httpx

import (
	"errors"
	"io"
	"math"
	"mime"
	"mime/multipart"
	"net/http"

	"github.com/voucherd/voucherd/model"
)

// maxPartHeader is many times what the longest file name takes. Left alone, package multipart would hold 10 MiB.
const maxPartHeader = 16 << 10

var ErrPartHeader = model.Refuse(model.CodeTooLarge, "表单某一项的头部（含文件名）超过 %d KiB",
	"A part's headers, with its file name, are larger than %d KiB", maxPartHeader>>10)

// FormFile returns the content of one part of a multipart form, as it arrives. Its errors are refusals.
func (r *Request) FormFile(name string) (io.Reader, error) {
	errNoFile := model.Invalid(name, "不能为空，请以 multipart/form-data 上传", "is required, as a part of multipart/form-data")
	kind, params, err := mime.ParseMediaType(r.Gin.GetHeader("Content-Type"))
	if err != nil || (kind != "multipart/form-data" && kind != "multipart/mixed") || params["boundary"] == "" {
		return nil, errNoFile
	}
	body := &io.LimitedReader{R: r.Gin.Request.Body}
	for parts := multipart.NewReader(body, params["boundary"]); ; {
		body.N = maxPartHeader
		part, err := parts.NextPart()
		switch {
		case err != nil && body.N == 0:
			return nil, ErrPartHeader
		case errors.Is(err, io.EOF):
			return nil, errNoFile
		case err != nil:
			return nil, sendersFault(err)
		}
		body.N = math.MaxInt64
		if part.FormName() == name {
			return partReader{part}, nil
		}
		if _, err := io.Copy(io.Discard, partReader{part}); err != nil {
			return nil, err
		}
	}
}

// partReader tells the sender's faults from the disk's.
type partReader struct{ io.Reader }

func (p partReader) Read(into []byte) (int, error) {
	n, err := p.Reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = sendersFault(err)
	}
	return n, err
}

func sendersFault(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return model.ErrUploadTooLarge
	}
	return ErrBodyCut
}
