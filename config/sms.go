package config

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// SMS says how login codes and other messages reach people.
type SMS struct {
	WebhookURL string `key:"sms.webhook_url" parse:"url"`
	NoticeURL  string `key:"sms.notice_url" parse:"url"`             // for messages other than login codes
	LogCodes   bool   `key:"sms.log_codes" unset:"on with SQLite"`   // but off with a provider
	HourlyCap  int    `key:"sms.hourly_cap" default:"20000" min:"1"` // codes an hour, for the whole site

	Provider     string `key:"sms.provider" parse:"sms provider" needs:"sms.key_id sms.key_secret sms.sign sms.code_template"`
	KeyID        string `key:"sms.key_id" needs:"sms.provider"`
	KeySecret    string `key:"sms.key_secret" needs:"sms.provider"`
	Sign         string `key:"sms.sign" needs:"sms.provider"`
	CodeTemplate string `key:"sms.code_template" needs:"sms.provider"`
	AppID        string `key:"sms.app_id" parse:"digits" needs:"sms.provider"`
	Region       string `key:"sms.region" needs:"sms.provider"`
	Endpoint     string `key:"sms.endpoint" parse:"base url" needs:"sms.provider"`

	WonTemplate      string `key:"sms.won_template" needs:"sms.provider"`
	WonFreeTemplate  string `key:"sms.won_free_template" needs:"sms.won_template"`
	ClosedTemplate   string `key:"sms.closed_template" needs:"sms.provider"`
	ReminderTemplate string `key:"sms.reminder_template" needs:"sms.provider"`
	TitleLength      int    `key:"sms.title_length" min:"3" needs:"sms.provider"` // 0: what every account of the provider allows
}

// The values of sms.provider.
const (
	Aliyun  = "aliyun"
	Tencent = "tencent"
)

func (s SMS) check() error {
	return cmp.Or(
		refuse("sms.provider", s.Provider == Tencent && s.AppID == "", "tencent needs sms.app_id"),
		refuse("sms.app_id", s.Provider == Aliyun && s.AppID != "", "is only for tencent"),
		refuse("sms.sign", strings.ContainsAny(s.Sign, "【】"), "must be without 【】, which the provider adds"),
		refuse("sms.endpoint", strings.Count(s.Endpoint, "/") > len("//"), "must have no path, since calls are signed for the root"),
		refuse("sms.provider", s.Provider == Aliyun && aliyunPrintsCalls(),
			"aliyun cannot go with DEBUG=dara in the environment, which has its SDK print each login code and the key's ID"),
	)
}

// aliyunPrintsCalls reads DEBUG as Aliyun's SDK does. The SDK does so before main, and has no way to turn it off.
func aliyunPrintsCalls() bool {
	return slices.Contains(strings.Split(os.Getenv("DEBUG"), ","), "dara")
}
