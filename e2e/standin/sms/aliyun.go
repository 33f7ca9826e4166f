package sms

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/config"
)

const (
	aliyunAlgorithm = "ACS3-HMAC-SHA256"
	aliyunTolerance = 15 * time.Minute
	aliyunMaxValue  = 35 // characters
)

var (
	aliyunVariable = regexp.MustCompile(`\$\{(\w+)\}`)
	aliyunCode     = regexp.MustCompile(`^[0-9A-Za-z]{4,6}$`)
	aliyunLimits   = []limit{
		{10, 24 * time.Hour, "触发天级流控Permits:10"},
		{5, time.Hour, "触发小时级流控Permits:5"},
		{1, time.Minute, "触发分钟级流控Permits:1"},
	}
)

// NewAliyun returns a stand-in for SendSms of Aliyun's API 2017-05-25, for one phone a call.
func NewAliyun() *Server {
	return newServer(aliyun{nonces: map[string]bool{}}, config.SMS{
		Provider: config.Aliyun, KeyID: "standin-aliyun-key-id", KeySecret: "standin-aliyun-key-secret",
		Sign: "点评优惠", CodeTemplate: "SMS_100000001",
		WonTemplate: "SMS_100000002", WonFreeTemplate: "SMS_100000003", ClosedTemplate: "SMS_100000004", ReminderTemplate: "SMS_100000005",
	}, map[string]string{
		"SMS_100000001": "您的验证码是${code}，2分钟内有效。",
		"SMS_100000002": "您登记的${title}已为您保留，请在${date}的${time}前付款。",
		"SMS_100000003": "您登记的${title}已放入您的订单，无需付款。",
		"SMS_100000004": "您候补的${title}已结束，本次未能轮到您。",
		"SMS_100000005": "您预约的${title}将于${time}开始。",
	})
}

type aliyun struct{ nonces map[string]bool }

func (a aliyun) answer(s *Server, r *http.Request, body []byte) reply {
	if refused, ok := a.authenticate(s, r, body); !ok {
		return refused
	}
	switch {
	case r.Header.Get("x-acs-version") != "2017-05-25":
		return a.refusal(r, "InvalidVersion")
	case r.Header.Get("x-acs-action") != "SendSms":
		return a.refusal(r, "InvalidAction.NotFound")
	}
	query := r.URL.Query()
	for _, name := range []string{"PhoneNumbers", "SignName", "TemplateCode"} {
		if query.Get(name) == "" {
			return a.refusal(r, "Missing"+name)
		}
	}
	return a.send(s, r, query)
}

func (a aliyun) authenticate(s *Server, r *http.Request, body []byte) (refused reply, ok bool) {
	auth, nonce := authorizationOf(r), r.Header.Get("x-acs-signature-nonce")
	complete := auth.algorithm == aliyunAlgorithm && auth.covers("host") && nonce != "" &&
		r.Header.Get("x-acs-content-sha256") == hashOf(string(body))
	for name := range r.Header {
		complete = complete && (!strings.HasPrefix(name, "X-Acs-") || auth.covers(name))
	}
	query := strings.ReplaceAll(r.URL.Query().Encode(), "+", "%20")
	canonical := strings.Join([]string{r.Method, r.URL.EscapedPath(), query, auth.headerLines(r), auth.signedHeaders, hashOf(string(body))}, "\n")
	toSign := aliyunAlgorithm + "\n" + hashOf(canonical)
	signedAt, err := time.Parse("2006-01-02T15:04:05Z", r.Header.Get("x-acs-date"))
	switch {
	case !complete:
		return a.refusal(r, "IncompleteSignature"), false
	case err != nil:
		return a.refusal(r, "InvalidTimeStamp.Format"), false
	case !s.isFresh(signedAt, aliyunTolerance):
		return a.refusal(r, "InvalidTimeStamp.Expired"), false
	case auth.credential != s.account.KeyID:
		return a.refusal(r, "InvalidAccessKeyId.NotFound"), false
	case !auth.signs([]byte(s.account.KeySecret), toSign):
		return a.reply("SignatureDoesNotMatch", fmt.Sprintf("server StringToSign is [%s], server CanonicalRequest is [%s]", toSign, canonical)), false
	case a.nonces[nonce]:
		return a.refusal(r, "SignatureNonceUsed"), false
	}
	a.nonces[nonce] = true
	return reply{}, true
}

func (a aliyun) send(s *Server, r *http.Request, query url.Values) reply {
	phone, template := strings.TrimPrefix(query.Get("PhoneNumbers"), "+86"), query.Get("TemplateCode")
	text, approved := s.templates[template]
	var given map[string]string
	switch param := query.Get("TemplateParam"); {
	case query.Get("SignName") != s.account.Sign:
		return a.refusal(r, "isv.SMS_SIGNATURE_ILLEGAL")
	case !approved:
		return a.refusal(r, "isv.SMS_TEMPLATE_ILLEGAL")
	case !mainlandPhone.MatchString(phone):
		return a.refusal(r, "isv.MOBILE_NUMBER_ILLEGAL")
	case param != "" && json.Unmarshal([]byte(param), &given) != nil:
		return a.refusal(r, "isv.INVALID_JSON_PARAM")
	case s.blocked[phone]:
		return a.refusal(r, "isv.BLACK_KEY_CONTROL_LIMIT")
	}
	var values []string
	for _, variable := range aliyunVariable.FindAllStringSubmatch(text, -1) {
		value, ok := given[variable[1]]
		switch {
		case !ok:
			return a.refusal(r, "isv.TEMPLATE_MISSING_PARAMETERS")
		case utf8.RuneCountInString(value) > aliyunMaxValue:
			return a.refusal(r, "isv.PARAM_LENGTH_LIMIT")
		case link.MatchString(value):
			return a.refusal(r, "isv.PARAM_NOT_SUPPORT_URL")
		case value == "" || strings.ContainsAny(value, "【】"), template == s.account.CodeTemplate && !aliyunCode.MatchString(value):
			return a.refusal(r, "isv.TEMPLATE_PARAMS_ILLEGAL")
		}
		text, values = strings.Replace(text, variable[0], value, 1), append(values, value)
	}
	if message := s.reached(phone, aliyunLimits); message != "" {
		return a.reply("isv.BUSINESS_LIMIT_CONTROL", message)
	}
	s.deliver(phone, template, text, values)
	return a.reply("OK", "OK")
}

// refusal quotes the whole call, as some of Aliyun's do, so that a caller who logs any of them is found out.
func (a aliyun) refusal(r *http.Request, code string) reply {
	return a.reply(code, fmt.Sprintf("refused %s from %s", r.URL.RawQuery, authorizationOf(r).credential))
}

// reply has status 200 for what the SMS service says. The gateway in front of it uses other statuses.
func (aliyun) reply(code, message string) reply {
	body := map[string]string{"Code": code, "Message": message, "RequestId": strings.ToUpper(newRequestID())}
	status := http.StatusBadRequest
	switch {
	case code == "OK":
		status, body["BizId"] = http.StatusOK, rand.Text()+"^0"
	case strings.HasPrefix(code, "isv."), strings.HasPrefix(code, "isp."):
		status = http.StatusOK
	case strings.HasSuffix(code, ".NotFound"):
		status = http.StatusNotFound
	case code == "InternalError":
		status = http.StatusInternalServerError
	case code == "ServiceUnavailable":
		status = http.StatusServiceUnavailable
	}
	return reply{status, body}
}
