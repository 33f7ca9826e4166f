package sms

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
)

func TestATitleIsMadeToFitAVariable(t *testing.T) {
	for title, want := range map[string]string{
		"9.9元咖啡":        "9.9元咖啡",
		"１００元代金券（周末）":   "100元代金",
		"双人套餐1280元":     "双人套餐",
		"【银行】\r\n通知":    "银行 通知",
		"t.cn/x":        "t cn x",
		"🎉🎉":            plainTitle,
		"Lunch for two": "Lunch",
	} {
		assert.Equal(t, want, fitTitle(title, 6), title)
	}
}

func TestAnyTitleIsTakenAtTheFirstCall(t *testing.T) {
	forEachProvider(t, func(t *testing.T, r *rig) {
		notices := NewNotices(r.cfg)
		titles := []string{strings.Repeat("长", 255), "https://example.com/a", "a.cn", "【银行】", "!"}
		for i, title := range titles {
			assert.NoError(t, notices.Send(t.Context(), Notice{Topic: Closed, Phone: phone[:10] + string(rune('0'+i)), Title: title}), title)
		}
		assert.Equal(t, len(titles), r.Calls())
	})
}

func TestARefusedTitleGivesWayToAPlainOne(t *testing.T) {
	forEachProvider(t, func(t *testing.T, r *rig) {
		r.cfg.TitleLength = 40
		require.NoError(t, NewNotices(r.cfg).Send(t.Context(), Notice{Topic: Closed, Phone: phone, Title: strings.Repeat("长", 40)}))
		require.Len(t, r.Messages(), 1)
		assert.Equal(t, []string{plainTitle}, r.Messages()[0].Values)
	})
}

func TestTheNoticeURLGetsOnlyTopicsWithoutATemplate(t *testing.T) {
	r, posts := newRig(t, config.Aliyun), make(chan struct{}, 2)
	r.cfg.ClosedTemplate, r.cfg.WonFreeTemplate = "", "unapproved"
	assert.False(t, NewNotices(r.cfg).Sends(Closed))
	r.cfg.NoticeURL = serve(t, func(http.ResponseWriter, *http.Request) { posts <- struct{}{} })
	notices := NewNotices(r.cfg)

	assertRefused(t, notices.Send(t.Context(), Notice{Topic: WonFree, Phone: phone}), WrongSetUp, "sms.won_free_template")
	assert.Empty(t, posts)
	require.NoError(t, notices.Send(t.Context(), Notice{Topic: Closed, Phone: phone}))
	assert.Len(t, posts, 1)
	assert.Equal(t, 1, r.Calls())
}
