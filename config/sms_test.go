package config

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	smsAccount = []string{"VOUCHERD_SMS_KEY_ID=hunter1", "VOUCHERD_SMS_KEY_SECRET=hunter2", "VOUCHERD_SMS_SIGN=点评", "VOUCHERD_SMS_CODE_TEMPLATE=1"}
	aliyunSMS  = slices.Concat(smsAccount, []string{"VOUCHERD_SMS_PROVIDER=aliyun"})
	tencentSMS = slices.Concat(smsAccount, []string{"VOUCHERD_SMS_PROVIDER=tencent", "VOUCHERD_SMS_APP_ID=1400000001"})
)

func assertSMSRefused(t *testing.T, key string, env ...string) {
	t.Helper()
	_, err := load(t, "", env...)
	require.ErrorContains(t, err, key)
	assert.NotContains(t, err.Error(), "\n")
	assert.NotContains(t, err.Error(), "hunter")
}

func TestHalfOfAnSMSProviderNamesWhatIsMissing(t *testing.T) {
	for _, env := range [][]string{aliyunSMS, tencentSMS} {
		mustLoad(t, "", env...)
		for i, entry := range env {
			name, _, _ := strings.Cut(strings.TrimPrefix(entry, "VOUCHERD_SMS_"), "=")
			assertSMSRefused(t, "needs sms."+strings.ToLower(name), slices.Delete(slices.Clone(env), i, i+1)...)
		}
	}
}

func TestSMSSettingsThatCannotWorkAreRefused(t *testing.T) {
	for entry, says := range map[string]string{
		"VOUCHERD_SMS_PROVIDER=twilio":               "aliyun or tencent",
		"VOUCHERD_SMS_NOTICE_URL=hunter.example/sms": "sms.notice_url",
		"VOUCHERD_SMS_WON_FREE_TEMPLATE=2":           "needs sms.won_template",
		"VOUCHERD_SMS_TITLE_LENGTH=2":                "at least 3",
		"VOUCHERD_SMS_APP_ID=1":                      "sms.app_id",
		"VOUCHERD_SMS_SIGN=【点评】":                     "sms.sign",
		"VOUCHERD_SMS_ENDPOINT=http://127.0.0.1/v1":  "sms.endpoint",
	} {
		assertSMSRefused(t, says, slices.Concat(aliyunSMS, []string{entry})...)
	}
	mustLoad(t, "sms.endpoint: http://127.0.0.1:9/", aliyunSMS...)
}

func TestAliyunDoesNotStartWhereItsSDKWouldPrintCodes(t *testing.T) {
	t.Setenv("DEBUG", "app,dara")
	assertSMSRefused(t, "DEBUG=dara", aliyunSMS...)
	mustLoad(t, "", tencentSMS...)
}

func TestAProviderTurnsTheLoggingOfCodesOff(t *testing.T) {
	assert.False(t, mustLoad(t, "", aliyunSMS...).SMS.LogCodes)
	assert.True(t, mustLoad(t, "sms.log_codes: on", aliyunSMS...).SMS.LogCodes)
	assert.True(t, mustLoad(t, "sms.webhook_url: http://127.0.0.1/sms").SMS.LogCodes)
}
