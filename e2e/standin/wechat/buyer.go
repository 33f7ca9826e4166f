package wechat

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/voucherd/voucherd/e2e/standin/paycore"
)

const (
	h5Path       = "/cgi-bin/mmpayweb-bin/checkmweb"
	qrPrefix     = "weixin://wxpay/bizpayurl?pr="
	prepayPrefix = "wx"
)

// visit takes it that a link was opened from the merchant's own page.
func (s *Server) visit(link string) (paycore.Trade, error) {
	if ticket, ok := strings.CutPrefix(link, qrPrefix); ok {
		return s.FollowLink(ticket, "")
	}
	query, ok := strings.CutPrefix(link, s.URL+h5Path+"?")
	values, err := url.ParseQuery(query)
	if !ok || err != nil {
		return paycore.Trade{}, errors.New("that is no link of this WeChat Pay")
	}
	return s.followH5(values, "")
}

// showH5Page takes the Referer's host for the domain that the merchant registered.
func (s *Server) showH5Page(w http.ResponseWriter, r *http.Request) {
	from, back := paycore.WebURL(r.Referer()), paycore.WebURL(cmp.Or(r.FormValue("redirect_url"), r.Referer()))
	switch {
	case from == nil:
		s.ShowPayPage(w, paycore.Trade{}, errors.New("商家参数格式有误: the request has no Referer"))
	case back == nil || back.Hostname() != from.Hostname():
		s.ShowPayPage(w, paycore.Trade{}, errors.New("商家存在未配置的参数: redirect_url is not on the Referer's domain"))
	default:
		t, err := s.followH5(r.URL.Query(), r.Referer())
		s.ShowPayPage(w, t, err)
	}
}

func (s *Server) followH5(query url.Values, referer string) (paycore.Trade, error) {
	ticket := strings.TrimPrefix(query.Get("prepay_id"), prepayPrefix)
	if t, err := s.Trade(ticket); err != nil || t.Channel != tradeTypes[h5] {
		return paycore.Trade{}, paycore.ErrNoTrade
	}
	return s.FollowLink(ticket, cmp.Or(query.Get("redirect_url"), referer))
}

// PayJSAPI does what WeChat does with the arguments of getBrandWCPayRequest: it checks them, and pays.
func (s *Server) PayJSAPI(args map[string]string) (paycore.Trade, error) {
	t, err := s.VisitJSAPI(args)
	if err != nil {
		return t, err
	}
	return s.Pay(t.Ticket)
}

// VisitJSAPI checks the arguments, without paying.
func (s *Server) VisitJSAPI(args map[string]string) (paycore.Trade, error) {
	_, badTime := strconv.ParseUint(args["timeStamp"], 10, 32)
	ticket, prefixed := strings.CutPrefix(args["package"], "prepay_id="+prepayPrefix)
	t, _ := s.Trade(ticket) // with none, the channel is wrong
	err := cmp.Or(
		need(args["appId"] == AppID, "appId must be the one of the order"),
		need(badTime == nil, "timeStamp must be in seconds"),
		need(args["nonceStr"] != "" && len(args["nonceStr"]) <= 32, "nonceStr must be 1 to 32 characters"),
		need(prefixed && t.Channel == tradeTypes[jsapi], "package must be prepay_id= and the ID of a JSAPI order"),
		need(args["signType"] == "RSA", "signType must be RSA"),
		need(s.Keys.SignedByMerchant(lines(args["appId"], args["timeStamp"], args["nonceStr"], args["package"]), args["paySign"]), "paySign is wrong"),
		need(t.Payer == OpenID, "the order was made for another WeChat user"),
	)
	if err != nil {
		return paycore.Trade{}, err
	}
	return s.FollowLink(ticket, "")
}
