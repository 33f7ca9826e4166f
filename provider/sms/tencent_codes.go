package sms

import (
	"cmp"
	"strings"
)

var tencentCodes = map[string]meaning{
	"AuthFailure":                                              setUp("sms.key_id and sms.key_secret were not accepted"),
	"AuthFailure.SecretIdNotFound":                             wrongKeyID,
	"AuthFailure.InvalidSecretId":                              wrongKeyID,
	"AuthFailure.SignatureFailure":                             wrongSecret,
	"AuthFailure.UnauthorizedOperation":                        noPermission,
	"UnauthorizedOperation":                                    noPermission,
	"UnauthorizedOperation.RequestIpNotInWhitelist":            wrongAddress,
	"FailedOperation.SignatureIncorrectOrUnapproved":           wrongSign,
	"FailedOperation.MissingSignature":                         wrongSign,
	"FailedOperation.TemplateIncorrectOrUnapproved":            wrongTemplate,
	"FailedOperation.TemplateUnapprovedOrNotExist":             wrongTemplate,
	"FailedOperation.TemplateParamSetNotMatchApprovedTemplate": wrongValues,
	"InvalidParameterValue.TemplateParameterFormatError":       wrongValues,
	"InvalidParameterValue.SdkAppIdNotExist":                   wrongAppID,
	"UnauthorizedOperation.SmsSdkAppIdVerifyFail":              wrongAppID,
	"UnauthorizedOperation.SdkAppIdIsDisabled":                 wrongAppID,
	"UnsupportedRegion":                                        wrongRegion,
	"InvalidAction":                                            wrongRegion,
	"NoSuchVersion":                                            wrongRegion,
	"AuthFailure.SignatureExpire":                              wrongClock,
	"InternalError.RequestTimeException":                       wrongClock,
	"FailedOperation.InsufficientBalanceInSmsPackage":          noBalance,
	"UnauthorizedOperation.SerivceSuspendDueToArrears":         noBalance, // Tencent's spelling

	"RequestLimitExceeded":                           siteRate,
	"LimitExceeded.AppDailyLimit":                    siteDay,
	"LimitExceeded.AppMainlandChinaDailyLimit":       siteDay,
	"LimitExceeded.DailyLimit":                       siteDay,
	"LimitExceeded.PhoneNumberThirtySecondLimit":     phoneMinute,
	"LimitExceeded.PhoneNumberOneHourLimit":          phoneHour,
	"LimitExceeded.PhoneNumberDailyLimit":            phoneDay,
	"LimitExceeded.PhoneNumberSameContentDailyLimit": phoneDay,
	"LimitExceeded.DeliveryFrequencyLimit":           phoneOften,
	"InvalidParameterValue.IncorrectPhoneNumber":     phoneInvalid,
	"FailedOperation.PhoneNumberInBlacklist":         phoneBlocked,

	"InvalidParameterValue.TemplateParameterLengthLimit":        valueRefused,
	"InvalidParameterValue.ProhibitedUseUrlInTemplateParameter": valueRefused,
	"FailedOperation.ContainSensitiveWord":                      valueRefused,

	"ServiceUnavailable": providerDown,
	"InternalError":      providerStuck,
}

// tencentMeaning falls back on the code's family, which is the part before the dot.
func tencentMeaning(code string) meaning {
	family, _, _ := strings.Cut(code, ".")
	return cmp.Or(tencentCodes[code], tencentCodes[family], unknownCode)
}
