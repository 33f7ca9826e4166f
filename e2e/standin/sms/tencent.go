package sms

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/config"
)

const (
	tencentAlgorithm = "TC3-HMAC-SHA256"
	tencentTolerance = 5 * time.Minute
	tencentMaxPhones = 200
	tencentMaxText   = 500 // characters
	tencentMaxValue  = 6   // characters, for an account that was opened after January 2024
)

var (
	tencentVariable = regexp.MustCompile(`\{\d+\}`)
	tencentCode     = regexp.MustCompile(`^\d{0,6}$`)
	tencentRegions  = []string{"ap-beijing", "ap-guangzhou", "ap-nanjing"}
	// A call has no nonce, so these are all that stops one that is repeated.
	tencentLimits = []limit{
		{10, 24 * time.Hour, "LimitExceeded.PhoneNumberDailyLimit"},
		{5, time.Hour, "LimitExceeded.PhoneNumberOneHourLimit"},
		{1, 30 * time.Second, "LimitExceeded.PhoneNumberThirtySecondLimit"},
	}
)

// NewTencent returns a stand-in for SendSms of Tencent's API 2021-01-11.
func NewTencent() *Server {
	return newServer(tencent{}, config.SMS{
		Provider: config.Tencent, KeyID: "standin-tencent-key-id", KeySecret: "standin-tencent-key-secret",
		Sign: "点评优惠", CodeTemplate: "1000001", AppID: "1400000001",
		WonTemplate: "1000002", WonFreeTemplate: "1000003", ClosedTemplate: "1000004", ReminderTemplate: "1000005",
	}, map[string]string{
		"1000001": "您的验证码是{1}，2分钟内有效。",
		"1000002": "您登记的{1}已为您保留，请在{2}的{3}前付款。",
		"1000003": "您登记的{1}已放入您的订单，无需付款。",
		"1000004": "您候补的{1}已结束，本次未能轮到您。",
		"1000005": "您预约的{1}将于{2}开始。",
	})
}

type tencent struct{}

type tencentCall struct {
	Phones   []string `json:"PhoneNumberSet"`
	AppID    string   `json:"SmsSdkAppId"`
	Sign     string   `json:"SignName"`
	Template string   `json:"TemplateId"`
	Values   []string `json:"TemplateParamSet"`
}

func (t tencent) answer(s *Server, r *http.Request, body []byte) reply {
	if code := t.authenticate(s, r, body); code != "" {
		return t.refusal(r, code)
	}
	var call tencentCall
	switch region := r.Header.Get("X-TC-Region"); {
	case r.Header.Get("X-TC-Version") != "2021-01-11":
		return t.refusal(r, "NoSuchVersion")
	case r.Header.Get("X-TC-Action") != "SendSms":
		return t.refusal(r, "InvalidAction")
	case json.Unmarshal(body, &call) != nil:
		return t.refusal(r, "InvalidParameter")
	case json.Unmarshal(body, &call, json.RejectUnknownMembers(true)) != nil:
		return t.refusal(r, "UnknownParameter")
	case region == "" || call.AppID == "" || call.Template == "":
		return t.refusal(r, "MissingParameter")
	case !slices.Contains(tencentRegions, region):
		return t.refusal(r, "UnsupportedRegion")
	case len(call.Phones) == 0:
		return t.refusal(r, "MissingParameter.EmptyPhoneNumberSet")
	case len(call.Phones) > tencentMaxPhones:
		return t.refusal(r, "LimitExceeded.PhoneNumberCountLimit")
	case call.AppID != s.account.AppID:
		return t.refusal(r, "UnauthorizedOperation.SmsSdkAppIdVerifyFail")
	}
	var statuses []map[string]any
	for _, phone := range call.Phones {
		status := map[string]any{"PhoneNumber": phone, "Code": t.send(s, strings.TrimPrefix(phone, "+86"), call), "Message": string(body), "Fee": 0}
		if status["Code"] == "Ok" {
			status["Message"], status["Fee"], status["SerialNo"] = "send success", 1, rand.Text()
		}
		statuses = append(statuses, status)
	}
	return t.reply("SendStatusSet", statuses)
}

// authenticate returns the code of the refusal, or "".
func (tencent) authenticate(s *Server, r *http.Request, body []byte) string {
	auth, timestamp := authorizationOf(r), r.Header.Get("X-TC-Timestamp")
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	signedAt := time.Unix(seconds, 0).UTC()
	scope := signedAt.Format(time.DateOnly) + "/sms/tc3_request"
	key := []byte("TC3" + s.account.KeySecret)
	for part := range strings.SplitSeq(scope, "/") {
		key = mac(key, part)
	}
	canonical := strings.Join([]string{r.Method, "/", "", strings.ToLower(auth.headerLines(r)), auth.signedHeaders, hashOf(string(body))}, "\n")
	switch keyID, claimedScope, _ := strings.Cut(auth.credential, "/"); {
	case auth.algorithm != tencentAlgorithm || !auth.covers("host") || !auth.covers("content-type"):
		return "AuthFailure.InvalidAuthorization"
	case err != nil || !s.isFresh(signedAt, tencentTolerance):
		return "AuthFailure.SignatureExpire"
	case keyID != s.account.KeyID:
		return "AuthFailure.SecretIdNotFound"
	case claimedScope != scope || !auth.signs(key, strings.Join([]string{tencentAlgorithm, timestamp, scope, hashOf(canonical)}, "\n")):
		return "AuthFailure.SignatureFailure"
	}
	return ""
}

// send returns the code of one phone's status.
func (tencent) send(s *Server, phone string, call tencentCall) string {
	text, approved := s.templates[call.Template]
	variables := len(tencentVariable.FindAllString(text, -1))
	for i, value := range call.Values {
		text = strings.Replace(text, fmt.Sprintf("{%d}", i+1), value, 1)
	}
	switch {
	case call.Sign != s.account.Sign:
		return "FailedOperation.SignatureIncorrectOrUnapproved"
	case !approved:
		return "FailedOperation.TemplateIncorrectOrUnapproved"
	case variables != len(call.Values):
		return "FailedOperation.TemplateParamSetNotMatchApprovedTemplate"
	case call.Template == s.account.CodeTemplate && slices.ContainsFunc(call.Values, func(v string) bool { return !tencentCode.MatchString(v) }):
		return "InvalidParameterValue.TemplateParameterFormatError"
	case slices.ContainsFunc(call.Values, func(v string) bool { return len([]rune(v)) > tencentMaxValue }):
		return "InvalidParameterValue.TemplateParameterLengthLimit"
	case slices.ContainsFunc(call.Values, link.MatchString):
		return "InvalidParameterValue.ProhibitedUseUrlInTemplateParameter"
	case len([]rune(text)) > tencentMaxText:
		return "InvalidParameterValue.ContentLengthLimit"
	case !mainlandPhone.MatchString(phone):
		return "InvalidParameterValue.IncorrectPhoneNumber"
	case s.blocked[phone]:
		return "FailedOperation.PhoneNumberInBlacklist"
	}
	if code := s.reached(phone, tencentLimits); code != "" {
		return code
	}
	s.deliver(phone, call.Template, text, call.Values)
	return "Ok"
}

// refusal quotes the key's ID, as a phone's status quotes the call, so that a caller who logs either is found out.
func (t tencent) refusal(r *http.Request, code string) reply {
	return t.reply("Error", map[string]string{"Code": code, "Message": "refused a call from " + authorizationOf(r).credential})
}

// reply has status 200 whatever happened.
func (tencent) reply(name string, value any) reply {
	return reply{http.StatusOK, map[string]any{"Response": map[string]any{name: value, "RequestId": newRequestID()}}}
}
