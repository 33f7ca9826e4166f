package sms

import (
	"cmp"
	"strings"
)

var aliyunCodes = map[string]meaning{
	"InvalidAccessKeyId.NotFound":           wrongKeyID,
	"InvalidAccessKeyId.Inactive":           wrongKeyID,
	"isv.ACCOUNT_NOT_EXISTS":                wrongKeyID,
	"SignatureDoesNotMatch":                 wrongSecret,
	"IncompleteSignature":                   wrongSecret,
	"isp.RAM_PERMISSION_DENY":               noPermission,
	"Forbidden.RAM":                         noPermission,
	"NoPermission":                          noPermission,
	"isv.DENY_IP_RANGE":                     wrongAddress,
	"InvalidAccessKeyId.AccessPolicyDenied": wrongAddress,
	"isv.SMS_SIGNATURE_ILLEGAL":             wrongSign,
	"isv.SMS_SIGNATURE_SCENE_ILLEGAL":       wrongSign,
	"isv.SMS_SIGN_ILLEGAL":                  wrongSign,
	"isv.SIGN_NAME_ILLEGAL":                 wrongSign,
	"isv.SIGN_STATE_ILLEGAL":                wrongSign,
	"PORT_NOT_REGISTERED":                   setUp("sms.sign is not registered with the carriers yet"),
	"isv.SMS_TEMPLATE_ILLEGAL":              wrongTemplate,
	"isv.DOMESTIC_NUMBER_NOT_SUPPORTED":     setUp(templateSetting + " is a template for numbers outside the mainland"),
	"isv.TEMPLATE_MISSING_PARAMETERS":       wrongValues,
	"isv.TEMPLATE_PARAMS_ILLEGAL":           valueUnfit,
	"isv.INVALID_PARAMETERS":                setUp("sms.sign or " + templateSetting + " is not in the form that Aliyun expects"),
	"InvalidAction.NotFound":                wrongRegion,
	"InvalidApi.NotFound":                   wrongRegion,
	"InvalidVersion":                        wrongRegion,
	"InvalidTimeStamp.Expired":              wrongClock,
	"isv.AMOUNT_NOT_ENOUGH":                 noBalance,
	"isv.OUT_OF_SERVICE":                    noBalance,
	"isv.PRODUCT_UN_SUBSCRIPT":              noService,
	"isv.PRODUCT_UNSUBSCRIBE":               noService,
	"isv.ACCOUNT_ABNORMAL":                  noService,
	"isv.SECURITY_FROZEN_ACCOUNT":           noService,

	"Throttling":                  siteRate,
	"Throttling.User":             siteRate,
	"Throttling.Api":              siteRate,
	"isv.DAY_LIMIT_CONTROL":       siteDay,
	"isv.MONTH_LIMIT_CONTROL":     siteMonth,
	"isv.BUSINESS_LIMIT_CONTROL":  phoneOften,
	"isv.MOBILE_NUMBER_ILLEGAL":   phoneInvalid,
	"isv.BLACK_KEY_CONTROL_LIMIT": phoneBlocked,

	"isv.PARAM_LENGTH_LIMIT":    valueRefused,
	"isv.PARAM_NOT_SUPPORT_URL": valueRefused,
	"isv.SMS_CONTENT_ILLEGAL":   valueRefused,

	"isp.SYSTEM_ERROR":   providerDown,
	"ServiceUnavailable": providerDown,
	"InternalError":      providerStuck,
}

func aliyunMeaning(code, message string) meaning {
	m := cmp.Or(aliyunCodes[code], unknownCode)
	// A phone's limits share one code. Only the message tells them apart, as in 触发小时级流控Permits:5.
	switch {
	case m != phoneOften:
		return m
	case strings.Contains(message, "分钟级"):
		return phoneMinute
	case strings.Contains(message, "小时级"):
		return phoneHour
	case strings.Contains(message, "天级"):
		return phoneDay
	}
	return m
}
