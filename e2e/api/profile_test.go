package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestOthersSeeANameAndAProfileButNoPhone(t *testing.T) {
	s := Start(t)
	viewer, id := s.User(), accountID(s.User())
	s.Exec(t, "UPDATE tb_user SET nick_name = '小鱼', icon = '/imgs/fish.png' WHERE id = ?", id)

	assert.Equal(t, M{"id": float64(id), "nickName": "小鱼", "icon": "/imgs/fish.png"}, viewer.Get("/user/%d", id).OK().Data)
	want := M{"userId": float64(id), "city": "", "introduce": "", "fans": 0.0, "followee": 0.0, "gender": 0.0, "credits": 0.0, "level": 0.0}
	assert.Equal(t, want, viewer.Get("/user/info/%d", id).OK().Data)

	s.Exec(t, `INSERT INTO tb_user_info (user_id, city, introduce, gender, birthday, credits, level, create_time, update_time)
		VALUES (?, '杭州', '爱吃', 1, '1990-01-31', 20, 3, ?, ?)`, id, feedEpoch, feedEpoch)
	want["city"], want["introduce"], want["birthday"] = "杭州", "爱吃", "1990-01-31"
	want["gender"], want["credits"], want["level"] = 1.0, 20.0, 3.0
	assert.Equal(t, want, viewer.Get("/user/info/%d", id).OK().Data)

	viewer.Get("/user/%d", id+1000).Refused("not_found")
	viewer.Get("/user/info/%d", id+1000).Refused("not_found")
}

func TestStreakCountsBusinessDaysWithinTheMonth(t *testing.T) {
	s := Start(t)
	user, other := s.User(), s.User()
	streak := func(c *Client) int64 { return c.Get("/user/sign/count").OK().Int("") }
	for _, visit := range []struct {
		at            string
		before, after int64
	}{
		{"2024-02-28 12:00", 0, 1},
		{"2024-02-29 00:00", 0, 2}, // still the 28th in UTC
		{"2024-02-29 23:59", 2, 2},
		{"2024-03-01 00:00", 0, 1},
		{"2024-03-02 09:00", 0, 2},
		{"2024-03-04 09:00", 0, 1},
		{"2024-03-05 09:00", 0, 2},
	} {
		at, err := time.ParseInLocation("2006-01-02 15:04", visit.at, s.Config.Zone)
		assert.NoError(t, err)
		s.Clock.Set(at)
		assert.Equal(t, visit.before, streak(user), visit.at)
		user.Post(nil, "/user/sign").OK()
		assert.Equal(t, visit.after, streak(user), visit.at)
	}
	assert.Zero(t, streak(other))
}

func TestCommunityRoutesNeedALogin(t *testing.T) {
	s := Start(t)
	for _, route := range []string{
		"PUT /user/password", "GET /user/1", "GET /user/info/1", "POST /user/sign", "GET /user/sign/count",
		"POST /blog", "GET /blog/1", "GET /blog/of/me", "GET /blog/of/user?id=1", "GET /blog/of/follow", "PUT /blog/like/1", "GET /blog/likes/1",
		"PUT /follow/1/true", "GET /follow/or/not/1", "GET /follow/common/1", "POST /upload/blog", "GET /upload/blog/delete?name=a",
	} {
		method, path, _ := strings.Cut(route, " ")
		assert.Equal(t, http.StatusUnauthorized, s.WithToken("stale").Do(method, nil, path).Status, route)
	}
}
