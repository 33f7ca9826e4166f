package sms

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	standin "github.com/voucherd/voucherd/e2e/standin/sms"
)

func TestACodeReachesThePhone(t *testing.T) {
	forEachProvider(t, func(t *testing.T, r *rig) {
		require.NoError(t, r.send())
		require.Len(t, r.Messages(), 1)
		assert.Equal(t, phone, r.Messages()[0].Phone)
		assert.Equal(t, "【点评优惠】您的验证码是739184，2分钟内有效。", r.Messages()[0].Text)
	})
}

func TestAnyTemplateCanBeSent(t *testing.T) {
	texts := map[string]string{config.Aliyun: "${shop}：${item}", config.Tencent: "{1}：{2}"}
	forEachProvider(t, func(t *testing.T, r *rig) {
		send := func(item string) error {
			return NewProvider(r.cfg).SendTemplate(t.Context(), phone, Template{"2", "sms.other"}, Value{"shop", "茶馆"}, Value{"item", item})
		}
		assertRefused(t, send("tea"), WrongSetUp, "sms.other")
		r.Approve("2", texts[r.cfg.Provider])
		assertRefused(t, send(strings.Repeat("长", 501)), Other)
		require.NoError(t, send(`a+b *~`))
		r.Skip(time.Minute)
		require.NoError(t, send(`&="%20`))
		assert.Equal(t, `【点评优惠】茶馆：a+b *~`, r.Messages()[0].Text)
		assert.Equal(t, `【点评优惠】茶馆：&="%20`, r.Messages()[1].Text)
	})
}

func TestSendsAtOnceDoNotMix(t *testing.T) {
	forEachProvider(t, func(t *testing.T, r *rig) {
		sender := r.sender()
		var sends sync.WaitGroup
		for i := range 40 {
			sends.Go(func() {
				assert.NoError(t, sender.Send(t.Context(), fmt.Sprintf("13800%06d", i), fmt.Sprintf("%06d", i)))
			})
		}
		sends.Wait()
		require.Len(t, r.Messages(), 40)
		for _, m := range r.Messages() {
			assert.Equal(t, m.Phone[5:], m.Values[0])
		}
	})
}

func TestAPhonesLimitsAreToldApart(t *testing.T) {
	forEachProvider(t, func(t *testing.T, r *rig) {
		for _, limit := range []Reason{PhoneHourLimit, PhoneDayLimit} {
			for range 4 {
				require.NoError(t, r.send())
				assertRefused(t, r.send(), PhoneMinuteLimit)
				r.Skip(time.Minute)
			}
			require.NoError(t, r.send())
			r.Skip(time.Minute)
			assertRefused(t, r.send(), limit)
			r.Skip(time.Hour)
		}
		assert.Len(t, r.Messages(), 10)
	})
}

func TestARefusedNumberIsToldFromABlockedOne(t *testing.T) {
	forEachProvider(t, func(t *testing.T, r *rig) {
		assertRefused(t, r.sendTo(t.Context(), "12000000001"), PhoneInvalid)
		r.Block(phone)
		assertRefused(t, r.send(), PhoneBlocked)
	})
}

func TestAWrongSetUpNamesTheSettingAndTheProvidersCode(t *testing.T) {
	for _, c := range []struct {
		names, aliyun, tencent string
		spoil                  func(*rig)
	}{
		{"sms.key_id", "InvalidAccessKeyId.NotFound", "AuthFailure.SecretIdNotFound", func(r *rig) { r.cfg.KeyID = r.cfg.KeySecret }},
		{"sms.key_secret", "SignatureDoesNotMatch", "AuthFailure.SignatureFailure", func(r *rig) { r.cfg.KeySecret = "another-secret" }},
		{"sms.sign", "isv.SMS_SIGNATURE_ILLEGAL", "SignatureIncorrectOrUnapproved", func(r *rig) { r.cfg.Sign = "别家" }},
		{"sms.code_template", "isv.SMS_TEMPLATE_ILLEGAL", "TemplateIncorrectOrUnapproved", func(r *rig) { r.cfg.CodeTemplate = "7" }},
		{"sms.code_template has other variables", "isv.TEMPLATE_MISSING_PARAMETERS", "TemplateParamSetNotMatchApprovedTemplate",
			func(r *rig) { r.Approve(r.cfg.CodeTemplate, "${number} {1} {2}") }},
		{"clock", "InvalidTimeStamp.Expired", "AuthFailure.SignatureExpire", func(r *rig) { r.SkewClock(-20 * time.Minute) }},
		{"sms.app_id", "", "SmsSdkAppIdVerifyFail", func(r *rig) { r.cfg.AppID = "1400000002" }},
		{"sms.region", "", "UnsupportedRegion", func(r *rig) { r.cfg.Region = "cn-hangzhou" }},
	} {
		for provider, errorCode := range map[string]string{config.Aliyun: c.aliyun, config.Tencent: c.tencent} {
			if errorCode == "" {
				continue
			}
			t.Run(provider+" "+c.names, func(t *testing.T) {
				r := newRig(t, provider)
				c.spoil(r)
				assertRefused(t, r.send(), WrongSetUp, c.names, errorCode, ", request ")
				assert.Empty(t, r.Messages())
			})
		}
	}
}

func TestTheAccountsTroublesHaveTheirReasons(t *testing.T) {
	reasons := map[string]map[string]Reason{
		config.Aliyun: {
			"isv.AMOUNT_NOT_ENOUGH": WrongSetUp, "InvalidAction.NotFound": WrongSetUp, "Throttling.User": SiteRateLimit,
			"isv.DAY_LIMIT_CONTROL": SiteDayLimit, "isv.MONTH_LIMIT_CONTROL": SiteMonthLimit,
			"isv.BUSINESS_LIMIT_CONTROL": PhoneLimit, "ServiceUnavailable": Other, "isv.SOMETHING_NEW": Other,
		},
		config.Tencent: {
			"FailedOperation.InsufficientBalanceInSmsPackage": WrongSetUp, "AuthFailure.SomethingNew": WrongSetUp,
			"RequestLimitExceeded.UinLimitExceeded": SiteRateLimit, "LimitExceeded.AppDailyLimit": SiteDayLimit,
			"LimitExceeded.DeliveryFrequencyLimit": PhoneLimit, "ServiceUnavailable": Other, "FailedOperation.SomethingNew": Other,
		},
	}
	forEachProvider(t, func(t *testing.T, r *rig) {
		for errorCode, reason := range reasons[r.cfg.Provider] {
			r.Inject(standin.Fault{Code: errorCode})
			assertRefused(t, r.send(), reason, errorCode)
		}
	})
}

func TestEveryKnownCodeIsLoggedAndNoneIsRetried(t *testing.T) {
	known := map[string]map[string]meaning{config.Aliyun: aliyunCodes, config.Tencent: tencentCodes}
	forEachProvider(t, func(t *testing.T, r *rig) {
		for errorCode := range known[r.cfg.Provider] {
			r.Inject(standin.Fault{Code: errorCode})
			err := r.send()
			require.ErrorContains(t, err, errorCode)
			assert.NotContains(t, err.Error(), templateSetting)
		}
		assert.Equal(t, len(known[r.cfg.Provider]), r.Calls())
	})
}
