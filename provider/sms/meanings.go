package sms

// meaning is what one of a provider's error codes tells the user and the operator.
type meaning struct {
	reason    Reason
	advice    string // for the log; templateSetting in it stands for the template's setting
	mayArrive bool
	badValue  bool // another value of a variable may be accepted
}

const templateSetting = "{template}"

func setUp(advice string) meaning { return meaning{reason: WrongSetUp, advice: advice} }

var (
	wrongKeyID    = setUp("sms.key_id is unknown or disabled")
	wrongSecret   = setUp("sms.key_secret is not the secret of sms.key_id")
	noPermission  = setUp("the key in sms.key_id is not allowed to send SMS")
	wrongAddress  = setUp("the key in sms.key_id may not be used from this server's IP address")
	wrongSign     = setUp("sms.sign is not a sign that is approved for this account and template")
	wrongTemplate = setUp(templateSetting + " is not a template that is approved for this account")
	wrongValues   = setUp("the template in " + templateSetting + " has other variables than those that were sent")
	wrongAppID    = setUp("sms.app_id is not an enabled application of this account")
	wrongRegion   = setUp("sms.region or sms.endpoint names a place that does not offer this SMS API")
	wrongClock    = setUp("this server's clock is wrong")
	noBalance     = setUp("the account of sms.key_id has run out of money or messages; top it up")
	noService     = setUp("the account of sms.key_id has not turned SMS on, or is suspended")

	siteRate  = meaning{reason: SiteRateLimit, advice: "the account has reached its limit on calls a second"}
	siteDay   = meaning{reason: SiteDayLimit, advice: "the account has reached its daily limit; raise it in the provider's console"}
	siteMonth = meaning{reason: SiteMonthLimit, advice: "the account has reached its monthly limit; raise it in the provider's console"}

	phoneMinute  = meaning{reason: PhoneMinuteLimit, advice: "the phone's last message was too recent"}
	phoneHour    = meaning{reason: PhoneHourLimit, advice: "the phone has reached its hourly limit"}
	phoneDay     = meaning{reason: PhoneDayLimit, advice: "the phone has reached its daily limit"}
	phoneOften   = meaning{reason: PhoneLimit, advice: "the phone has reached a limit on how often it gets messages"}
	phoneInvalid = meaning{reason: PhoneInvalid, advice: "the number is not valid"}
	phoneBlocked = meaning{reason: PhoneBlocked, advice: "the phone is on a blacklist"}

	valueRefused = meaning{advice: "a variable's value is too long, or has a link or a forbidden word", badValue: true}
	valueUnfit   = meaning{reason: WrongSetUp, advice: "a value does not fit its variable's type in " + templateSetting, badValue: true}

	providerDown  = meaning{advice: "the provider has a fault of its own"}
	providerStuck = meaning{advice: "the provider failed part of the way", mayArrive: true}
	unknownCode   = meaning{advice: "look the error code up in the provider's documentation"}
)
