package account

import (
	"net/netip"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/ratelimit"
)

var (
	codesPerMinute = ratelimit.Limit{
		Name: "code-minute", Max: 1, Window: time.Minute,
		Refusal: model.Refuse(model.CodeRateLimited, "验证码每分钟只能发送一次", "A code can be sent only once a minute"),
	}
	codesPerDay = ratelimit.Limit{
		Name: "code-day", Max: 10, Window: 24 * time.Hour,
		Refusal: model.Refuse(model.CodeRateLimited, "该手机号今天的验证码次数已用完", "This phone has had its 10 codes for the day"),
	}

	errCodesSite   = model.Refuse(model.CodeRateLimited, "验证码请求过多，请稍后再试", "The site is sending too many codes; try again later")
	errCodesClient = model.Refuse(model.CodeRateLimited, "当前网络请求的验证码过多，请稍后再试，或换个网络",
		"Too many codes were asked for from this network; try again later, or from another")
)

const (
	// One part in this many of the site's cap is kept for phones that have an account.
	partsForKnown = 4
	// A client address gets one part in this many, since a mall's Wi-Fi or a carrier's NAT is a whole crowd.
	partsForClient = 10
	// minPerClient leaves room for such a crowd under a low cap too, as far as half of the cap allows.
	minPerClient = 500
)

// CodeLimits shares out the site's codes, so that no one can spend them all.
type CodeLimits struct {
	site, newPhones, client ratelimit.Limit
	proxies                 []netip.Prefix
}

// NewCodeLimits allows hourlyCap codes an hour, to all phones together. It believes the proxies about who is asking.
func NewCodeLimits(hourlyCap int, proxies []netip.Prefix) CodeLimits {
	hourly := func(name string, codes int, refusal *model.Error) ratelimit.Limit {
		return ratelimit.Limit{Name: name, Max: codes, Window: time.Hour, Refusal: refusal}
	}
	return CodeLimits{
		site:      hourly("code-site", hourlyCap, errCodesSite),
		newPhones: hourly("code-new", hourlyCap-hourlyCap/partsForKnown, errCodesSite),
		client:    hourly("code-client", max(hourlyCap/partsForClient, min(minPerClient, hourlyCap/2), 1), errCodesClient),
		proxies:   proxies,
	}
}

// quotas lists what one code counts against. The shared ones come last, so that a refused flood never touches them.
func (l CodeLimits) quotas(phone model.Phone, hasAccount bool, origin model.Origin) []ratelimit.Quota {
	quotas := []ratelimit.Quota{codesPerMinute.For(string(phone)), codesPerDay.For(string(phone))}
	// Behind a proxy that names no client, all buyers would share one address.
	if client, named := origin.Client(l.proxies); named {
		quotas = append(quotas, l.client.For(client.String()))
	}
	if !hasAccount {
		quotas = append(quotas, l.newPhones.For("all"))
	}
	return append(quotas, l.site.For("all"))
}
