package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThePagesSellAndSayWhatIsMissingWhileRedisIsDown(t *testing.T) {
	s := start(t, logCodes)
	shop := s.NewShop()
	sale := shop.Sale(5)
	s.LoseRedis()

	b := newTab(t, s.URL, "zh-CN").onPhone().open("/app/#/account")
	b.fill("手机号", "13700000001")
	b.click("获取验证码")
	b.see("验证码登录暂时不可用")
	b.screenshot("outage-login", 390)

	b = newTab(t, s.URL, "en").enter("app", s.User().Token).visit("/shop/%d", shop.ID)
	b.click("Grab it")
	b.see("Your balance is too low")
	assert.EqualValues(t, 1, s.Orders(sale))

	b.enter("admin", s.Admin().Token).visit("/daily")
	b.seeIn("tbody tr", " 1 — Redis is down")
	b.screenshot("outage-daily", 1280)
}
