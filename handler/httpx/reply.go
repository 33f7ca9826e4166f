package httpx

import (
	"net/http"
	"sync/atomic"

	"github.com/go-json-experiment/json"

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
	Sum      *int64     `json:"sum,omitzero"`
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

// Responder is data that is not JSON, and writes its own reply.
type Responder func(*Request) error

// File replies with bytes of the given type.
func File(contentType string, body []byte) Responder {
	return func(r *Request) error {
		r.Gin.Header("Cache-Control", "no-store")
		r.Gin.Header("X-Content-Type-Options", "nosniff")
		r.Gin.Data(http.StatusOK, contentType, body)
		return nil
	}
}

// Shared replies with data that many requests share. The first to encode it leaves the reply in kept, for the others.
func Shared(data any, kept *atomic.Pointer[[]byte]) Responder {
	return func(r *Request) error {
		if kept.Load() == nil {
			body, err := r.server.encodeData(data)
			if err != nil {
				return err
			}
			kept.Store(&body)
		}
		r.write(http.StatusOK, *kept.Load())
		return nil
	}
}

func (s *Server) writeData(r *Request, data any) error {
	if respond, ok := data.(Responder); ok {
		return respond(r)
	}
	body, err := s.encodeData(data)
	if err == nil {
		r.write(http.StatusOK, body)
	}
	return err
}

func (s *Server) encodeData(data any) ([]byte, error) {
	reply := envelope{Success: true, Data: data}
	if list, ok := data.(interface{ Contents() (any, int64) }); ok {
		reply.Total = new(int64)
		reply.Data, *reply.Total = list.Contents()
	}
	if list, ok := data.(interface{ SumOfAll() int64 }); ok {
		reply.Sum = new(list.SumOfAll())
	}
	return json.Marshal(&reply, s.encoding)
}

// localRefusal is a refusal in one language.
type localRefusal struct {
	refusal *model.Error
	english bool
}

func (l localRefusal) encode(options ...json.Options) ([]byte, error) {
	e := l.refusal
	return json.Marshal(&envelope{ErrorMsg: e.Message.In(l.english), Code: e.Code, Field: e.Field, Data: e.Data}, options...)
}

// crowdReplies are the refusals that a whole crowd hears, encoded once.
var crowdReplies = func() map[localRefusal][]byte {
	replies := map[localRefusal][]byte{}
	for _, refusal := range []*model.Error{model.ErrSoldOut, model.ErrNotStarted, model.ErrEnded, model.ErrBusy} {
		for _, local := range []localRefusal{{refusal, false}, {refusal, true}} {
			replies[local], _ = local.encode() // fixed text cannot fail
		}
	}
	return replies
}()

func (s *Server) writeRefusal(r *Request, refusal *model.Error) {
	status, ok := statuses[refusal.Code]
	if !ok {
		status = http.StatusOK
	}
	if refusal.Code == model.CodeBusy {
		r.Gin.Header("Retry-After", "1")
	}
	local := localRefusal{refusal, r.english()}
	body, ok := crowdReplies[local]
	if !ok {
		var err error
		if body, err = local.encode(s.encoding); err != nil {
			s.log.Error("a refusal could not be encoded", "code", refusal.Code, "err", err)
			status = http.StatusInternalServerError
		}
	}
	r.write(status, body)
}

func (r *Request) write(status int, body []byte) {
	header := r.Gin.Writer.Header()
	header["Content-Type"] = jsonType
	if method := r.Gin.Request.Method; method == http.MethodGet || method == http.MethodHead { // nothing caches the other methods
		header["Cache-Control"] = noStore
	}
	r.Gin.Status(status)
	_, _ = r.Gin.Writer.Write(body) // a client that has gone needs no reply
}
