package handler

import (
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/language"

	"github.com/voucherd/voucherd/model"
)

// envelope is every JSON reply. Absent values are left out, never null.
type envelope struct {
	Success  bool       `json:"success"`
	ErrorMsg string     `json:"errorMsg,omitzero"`
	Code     model.Code `json:"code,omitzero"`
	Field    string     `json:"field,omitzero"`
	Data     any        `json:"data,omitzero"`
	Total    *int64     `json:"total,omitzero"`
}

// statuses lists the codes that are not HTTP 200. The hm-dianping client shows errorMsg only with a 200.
var statuses = map[model.Code]int{
	model.CodeBadRequest:       http.StatusBadRequest,
	model.CodeUnauthorized:     http.StatusUnauthorized,
	model.CodeForbidden:        http.StatusForbidden,
	model.CodeNoRoute:          http.StatusNotFound,
	model.CodeMethodNotAllowed: http.StatusMethodNotAllowed,
	model.CodeTooLarge:         http.StatusRequestEntityTooLarge,
	model.CodeInternal:         http.StatusInternalServerError,
	model.CodeBusy:             http.StatusServiceUnavailable,
}

// Shared header values save an allocation on every reply.
var (
	jsonType = []string{"application/json; charset=utf-8"}
	noStore  = []string{"no-store"}
)

// responder is data that is not JSON, and writes its own reply.
type responder func(*request) error

// file replies with bytes of the given type.
func file(contentType string, body []byte) responder {
	return func(r *request) error {
		r.gin.Header("Cache-Control", "no-store")
		r.gin.Header("X-Content-Type-Options", "nosniff")
		r.gin.Data(http.StatusOK, contentType, body)
		return nil
	}
}

// encodingIn writes every time in the business zone.
func encodingIn(zone *time.Location) json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.WithMarshalers(json.MarshalToFunc(
		func(encoder *jsontext.Encoder, t time.Time) error {
			quoted := t.In(zone).AppendFormat(append(encoder.AvailableBuffer(), '"'), time.RFC3339Nano)
			return encoder.WriteValue(append(quoted, '"'))
		})))
}

func (h *Handler) writeData(r *request, data any) error {
	reply := envelope{Success: true, Data: data}
	switch data := data.(type) {
	case responder:
		return data(r)
	case interface{ Contents() (any, int64) }:
		reply.Total = new(int64)
		reply.Data, *reply.Total = data.Contents()
	}
	return h.write(r, http.StatusOK, &reply)
}

func (h *Handler) writeRefusal(r *request, refusal *model.Error) {
	status, ok := statuses[refusal.Code]
	if !ok {
		status = http.StatusOK
	}
	if refusal.Code == model.CodeBusy {
		r.gin.Header("Retry-After", "1")
	}
	reply := envelope{ErrorMsg: refusal.Message.In(r.english()), Code: refusal.Code, Field: refusal.Field, Data: refusal.Data}
	if err := h.write(r, status, &reply); err != nil {
		h.log.Error("a refusal could not be encoded", "code", refusal.Code, "err", err)
		r.gin.Status(http.StatusInternalServerError)
	}
}

func (h *Handler) write(r *request, status int, reply *envelope) error {
	body, err := json.Marshal(reply, h.encoding)
	if err != nil {
		return err
	}
	header := r.gin.Writer.Header()
	header["Content-Type"], header["Cache-Control"] = jsonType, noStore
	r.gin.Status(status)
	_, _ = r.gin.Writer.Write(body) // a client that has gone needs no reply
	return nil
}

// maxLanguageHeader is several times what a browser sends; parsing is not linear in it.
const maxLanguageHeader = 256

// english reports whether Accept-Language puts English before Chinese.
func (r *request) english() bool {
	header := r.gin.GetHeader("Accept-Language")
	if header == "" || len(header) > maxLanguageHeader {
		return false
	}
	tags, _, _ := language.ParseAcceptLanguage(header)
	for _, tag := range tags {
		if base, _, _ := tag.Raw(); base.String() == "en" || base.String() == "zh" {
			return base.String() == "en"
		}
	}
	return false
}
