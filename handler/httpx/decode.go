package httpx

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

// MaxBody is several times the largest body that the API's own limits allow.
// It bounds nesting too, since each level takes a byte.
const MaxBody = 64 << 10

var (
	errTooLarge  = model.Refuse(model.CodeTooLarge, "请求体超过 %d KiB", "The body is larger than %d KiB", MaxBody>>10)
	ErrBodyCut   = model.Refuse(model.CodeBadRequest, "请求体不完整", "The body did not arrive whole")
	errNotObject = model.Refuse(model.CodeBadRequest, "请求体必须是 JSON 对象", "The body must be a JSON object")

	wholeNumber = model.Text{Zh: "必须是整数", En: "must be a whole number"}
	wholeFen    = model.Text{Zh: "必须是整数，以分为单位", En: "must be a whole number of fen"}
	aNumber     = model.Text{Zh: "必须是数字", En: "must be a number"}
	aTime       = model.Textf("必须是时间，如 2026-11-11 10:00，年份在 %d 到 %d 之间", "must be a time, such as 2026-11-11 10:00, in the years %d to %d",
		form.FirstYear, model.LastYear)
)

// RawBody returns the body as it was sent. An access rule and the endpoint may both ask for it.
func (r *Request) RawBody() ([]byte, error) {
	if r.body == nil && r.bodyErr == nil {
		r.body, r.bodyErr = r.readBody()
	}
	return r.body, r.bodyErr
}

// AwaitBody returns when the body, if there is one, has arrived. What is wrong with it is left for RawBody to say.
func (r *Request) AwaitBody() {
	if r.Gin.Request.ContentLength != 0 {
		_, _ = r.RawBody()
	}
}

func (r *Request) readBody() ([]byte, error) {
	if r.Gin.Request.ContentLength > MaxBody {
		return nil, errTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(r.Gin.Writer, r.Gin.Request.Body, MaxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, ErrBodyCut
	}
	return body, nil
}

// Body decodes the request's JSON into a struct of form.Field values. It
// also returns any fault that was recorded before.
func (r *Request) Body(target any) error {
	body, err := r.RawBody()
	if err != nil {
		return err
	}
	if err := decode(body, target, r.server.decoding); err != nil {
		return err
	}
	return r.Err()
}

// OptionalBody is Body for a route that also takes none.
func (r *Request) OptionalBody(target any) error {
	if body, err := r.RawBody(); err == nil && len(bytes.TrimSpace(body)) == 0 {
		return r.Err()
	}
	return r.Body(target)
}

func decode(body []byte, target any, options json.Options) error {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if !bytes.HasPrefix(body, []byte("{")) {
		return errNotObject
	}
	err := json.Unmarshal(body, target, options)
	if refusal := model.AsError(err); refusal != nil {
		return refusal
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return model.Refuse(model.CodeBadRequest, "JSON 格式错误（第 %d 字节）：%v", "The JSON is unreadable at byte %d: %v", syntax.ByteOffset, syntax.Err)
	}
	if err != nil {
		return errNotObject
	}
	return nil
}

// decodingIn reads each kind of field leniently, and names the field when it cannot.
func decodingIn(zone *time.Location) json.Options {
	return json.JoinOptions(json.MatchCaseInsensitiveNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(
		field(wholeNumber, parseInt),
		field(aNumber, parseFloat),
		field(model.Text{Zh: "必须是文本", En: "must be text"}, func(text string) (string, bool) { return text, true }),
		field(model.Text{Zh: "必须是 true 或 false", En: "must be true or false"}, func(text string) (bool, bool) {
			value, err := strconv.ParseBool(form.Narrow(text))
			return value, err == nil
		}),
		field(aTime, func(text string) (time.Time, bool) {
			t, _, ok := form.ParseTime(text, zone)
			return t, ok
		}),
		field(model.Text{Zh: "必须是订单号", En: "must be an order ID"}, func(text string) (model.OrderID, bool) {
			id, ok := parseInt(text)
			return model.OrderID(id), ok && id > 0
		}),
		nested[[]form.Hours](`[{"days": [1, 2, 3, 4, 5], "from": "11:00", "to": "14:00"}]`),
		nested[[]form.Field[string]](`["2027-02-06"]`),
		nested[form.Repeat](`{"every": "day", "times": 7}`),
	)))
}

// field reads a form.Field from any scalar's text, so "100" and 100 are alike.
func field[T any](must model.Text, parse func(string) (T, bool)) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, f *form.Field[T]) error {
		name := topName(decoder)
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		kind, text := token.Kind(), token.String()
		if isBlank(token) {
			*f = form.Field[T]{Null: true}
			return nil
		}
		value, ok := parse(text)
		switch {
		case ok && kind != '{' && kind != '[':
			*f = form.Give(value)
			return nil
		case name == "payValue" || name == "actualValue" || name == "amount":
			return model.Invalid(name, "%s", "%s", wholeFen)
		}
		return model.Invalid(name, "%s", "%s", must)
	})
}

// nested reads a form.Field that is a list or an object. example shows its shape in a refusal.
func nested[T any](example string) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, f *form.Field[T]) error {
		name := topName(decoder)
		misshapen := func() error { return model.Invalid(name, "必须形如 %s", "must look like %s", example) }
		if kind := decoder.PeekKind(); kind != '[' && kind != '{' {
			token, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			if !isBlank(token) {
				return misshapen()
			}
			f.Null = true
			return nil
		}
		f.Given = true
		err := json.UnmarshalDecode(decoder, &f.Value)
		if _, unreadable := errors.AsType[*jsontext.SyntacticError](err); err == nil || unreadable {
			return err
		}
		return misshapen()
	})
}

func isBlank(token jsontext.Token) bool {
	return token.Kind() == 'n' || strings.TrimSpace(token.String()) == ""
}

// topName names the field of the body within which the decoder stands.
func topName(decoder *jsontext.Decoder) string {
	for name := range decoder.StackPointer().Tokens() {
		return name
	}
	return ""
}
