package wechat

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/voucherd/voucherd/e2e/standin/paycore"
)

const (
	openIDPrefix = "oStandIn"
	// OpenID is the WeChat user who browses and pays.
	OpenID = openIDPrefix + "00000000000000000000"

	codeLife = 5 * time.Minute
)

// authorizeQuery is a pattern because WeChat insists on the parameters' order.
var authorizeQuery = regexp.MustCompile(`^appid=` + AppID + `&redirect_uri=[^&/]+&response_type=code&scope=snsapi_base(&state=[0-9A-Za-z]{0,128})?$`)

type authorization struct {
	ends time.Time
	used bool
}

// NewCode is the code that a browser would bring back from the authorization page.
func (s *Server) NewCode() string {
	code, granted := rand.Text(), &authorization{ends: s.Now().Add(codeLife)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.codes[code] = granted
	return code
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	back := paycore.WebURL(r.FormValue("redirect_uri"))
	if back == nil || !authorizeQuery.MatchString(r.URL.RawQuery) {
		http.Error(w, "the query must be the appid, an escaped redirect_uri, response_type=code, scope=snsapi_base "+
			"and a state of up to 128 letters or digits, in that order", http.StatusBadRequest)
		return
	}
	if back.RawQuery != "" {
		back.RawQuery += "&"
	}
	back.RawQuery += "code=" + s.NewCode() + "&state=" + r.FormValue("state")
	http.Redirect(w, r, back.String(), http.StatusFound)
}

// exchangeCode answers 200 and plain text even to a mistake, as WeChat does.
func (s *Server) exchangeCode(w http.ResponseWriter, r *http.Request) {
	s.Answer(w, paycore.Call{Op: paycore.OpIdentify}, func(w http.ResponseWriter, fault paycore.Fault) {
		reply := object{"errcode": json.Number(fault.Code), "errmsg": "the stand-in was told to refuse"}
		if fault.Code == "" {
			reply = s.useCode(r.URL.Query())
		}
		w.Header().Set("Content-Type", "text/plain")
		_ = json.NewEncoder(w).Encode(reply)
	})
}

func (s *Server) useCode(q url.Values) object {
	s.mu.Lock()
	defer s.mu.Unlock()
	granted := s.codes[q.Get("code")]
	switch {
	case q.Get("appid") != AppID:
		return object{"errcode": 40013, "errmsg": "invalid appid"}
	case q.Get("secret") != AppSecret:
		return object{"errcode": 40125, "errmsg": "invalid appsecret"}
	case q.Get("grant_type") != "authorization_code":
		return object{"errcode": 40002, "errmsg": "invalid grant_type"}
	case q.Get("code") == "":
		return object{"errcode": 41008, "errmsg": "missing code"}
	case granted == nil || s.Now().After(granted.ends):
		return object{"errcode": 40029, "errmsg": "invalid code"}
	case granted.used:
		return object{"errcode": 40163, "errmsg": "code been used"}
	}
	granted.used = true
	return object{"access_token": rand.Text(), "expires_in": 7200, "refresh_token": rand.Text(), "openid": OpenID, "scope": "snsapi_base"}
}
