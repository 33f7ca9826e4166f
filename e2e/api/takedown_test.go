package api_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func blogWith(author *Client, shop *Shop, title string, pictures ...string) int64 {
	images := strings.ReplaceAll(strings.Join(pictures, ","), "/blogs/", "/imgs/blogs/")
	return author.Post(M{"shopId": shop.ID, "title": title, "content": title + " in full", "images": images}, "/blog").OK().Int("")
}

func isServed(s *Server, picture string) bool {
	return s.Anonymous().Get("/imgs"+picture).Status == http.StatusOK
}

func TestABlogGoesWithItsLikesAndThePicturesThatOnlyItShows(t *testing.T) {
	l := startLife(t)
	author, fan, authorID := l.buyer, l.User(), accountID(l.buyer)
	upload := func(c *Client) string { return c.Upload(uploadPNG).OK().Text("") }
	only, shared, icon, foreign, draft := upload(author), upload(author), upload(author), upload(fan), upload(author)
	editMe(author, M{"icon": icon}).OK()
	kept, spam := blogWith(author, l.shop, "Lunch", shared), blogWith(author, l.shop, "Spam", only, shared, icon, foreign)
	setFollow(fan, authorID, true).OK()
	likeBlog(fan, spam).OK()

	l.Admin().Do(http.MethodDelete, nil, "/blog/%d", spam).OK()

	fan.Get("/blog/%d", spam).Refused("not_found")
	l.Admin().Do(http.MethodDelete, nil, "/blog/%d", spam).Refused("not_found")
	assert.Equal(t, []int64{kept}, listedIDs(fan.Get("/blog/hot"), ""))
	assert.Equal(t, []int64{kept}, listedIDs(fan.Get("/blog/of/follow"), "list"))
	assert.Zero(t, l.rows("tb_blog_like"))
	assert.False(t, isServed(l.Server, only))
	for _, picture := range []string{shared, icon, foreign, draft} {
		assert.True(t, isServed(l.Server, picture), picture)
	}

	author.Do(http.MethodDelete, nil, "/blog/%d", kept).OK()
	assert.False(t, isServed(l.Server, shared))
	assert.EqualValues(t, 3, l.rows("tb_upload"))
	assert.Equal(t, []string{fmt.Sprintf("remove %d by %d [map[field:userId from:%d]]", spam, accountID(l.Admin()), authorID)},
		loggedChanges(l.Admin(), "blog"), "an author's own deletion is not logged")
}

func TestTheAdminFindsBlogsByTitleIDOrAuthor(t *testing.T) {
	l := startLife(t)
	other := l.User()
	noodles, deal, tag := blogWith(l.buyer, l.shop, "Best 拉面"), blogWith(other, l.shop, "50% off"), blogWith(other, l.shop, "<b>best")
	find := func(q string) []int64 { return listedIDs(l.Admin().Get("/site/blogs?q=%s", url.QueryEscape(q)), "") }

	assert.Equal(t, []int64{tag, deal, noodles}, find(""))
	assert.Equal(t, []int64{tag, noodles}, find("BEST"))
	assert.Equal(t, []int64{noodles}, find(" 拉面 "))
	assert.Equal(t, []int64{deal}, find("%"))
	assert.Equal(t, []int64{tag}, find("<b>"))
	assert.Equal(t, []int64{noodles}, find(fmt.Sprint(noodles)))
	page := l.Admin().Get("/site/blogs?userId=%d&size=1&current=2", accountID(other))
	assert.Equal(t, []int64{deal}, listedIDs(page, ""))
	assert.Contains(t, string(page.Body), `"total":2`)
	l.Admin().Get("/site/blogs?q=%s", "%00").Invalid("q")
}
