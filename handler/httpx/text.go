package httpx

import (
	"context"
	"iter"
	"net/http"
	"strconv"
	"time"
)

// FixedText streams plain text that is the same for all, so a cache may share it among a crowd. Its length
// is sent first, so that a client cannot take a broken download for the whole.
func FixedText(bytes int64, read func(context.Context) iter.Seq2[string, error]) Responder {
	return func(r *Request) error {
		start := func() {
			r.Gin.Header("Content-Type", "text/plain; charset=utf-8")
			r.Gin.Header("Content-Length", strconv.FormatInt(bytes, 10))
			r.Gin.Header("Cache-Control", "public, max-age=60")
			r.Gin.Header("X-Content-Type-Options", "nosniff")
			r.Gin.Writer.WriteHeaderNow()
		}
		if bytes == 0 || r.isHead() {
			start()
			return nil
		}
		for text, err := range read(r.Gin.Request.Context()) {
			if err != nil {
				return err
			}
			if !r.Gin.Writer.Written() { // until now an error is still a JSON refusal
				start()
			}
			_ = http.NewResponseController(r.Gin.Writer).SetWriteDeadline(time.Now().Add(stallLimit))
			if _, err := r.Gin.Writer.WriteString(text); err != nil {
				return err
			}
		}
		return nil
	}
}
