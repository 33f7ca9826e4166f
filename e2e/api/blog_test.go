package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func accountID(c *Client) int64 { return c.Get("/user/me").OK().Int("id") }

func publishBlog(author *Client, shop *Shop) int64 {
	return author.Post(M{"shopId": shop.ID, "title": "午饭", "content": "好吃"}, "/blog").OK().Int("")
}

func likeBlog(c *Client, id int64) *Reply { return c.Do(http.MethodPut, nil, "/blog/like/%d", id) }

// listedIDs returns the IDs of the blogs or users in the array at the path.
func listedIDs(r *Reply, path string) []int64 {
	var ids []int64
	for _, id := range r.OK().Each(path, "id") {
		ids = append(ids, int64(id.(float64)))
	}
	return ids
}

func TestBlogKeepsItsTextAndOnlyLineBreaksAsMarkup(t *testing.T) {
	s := Start(t)
	author, shop := s.User(), s.NewShop()
	id := author.Post(M{
		"shopId": shop.ID, "title": "<b>a < b & c</b> 😋", "content": "<3<br/><img src=x>",
		"images": " /imgs/blogs/a.png, https://example.com/b.jpg?w=1&h=2,", "liked": 99, "userId": accountID(shop.Owner),
	}, "/blog").OK().Int("")

	blog := s.User().Get("/blog/%d", id).OK()

	assert.Equal(t, "＜b>a < b & c＜/b> 😋", blog.Text("title"))
	assert.Equal(t, "<3<br/>&lt;img src=x>", blog.Text("content"))
	assert.Equal(t, "/imgs/blogs/a.png,https://example.com/b.jpg?w=1&h=2", blog.Text("images"))
	assert.Equal(t, []int64{accountID(author), shop.ID, 0}, []int64{blog.Int("userId"), blog.Int("shopId"), blog.Int("liked")})
	assert.Equal(t, author.Get("/user/me").Text("nickName"), blog.Text("name"))
}

func TestLongestBlogFitsAfterCleaning(t *testing.T) {
	s := Start(t)
	author := s.User()
	body := M{"shopId": s.NewShop().ID, "title": strings.Repeat("<a😋", 85), "content": strings.Repeat("<a", 1024)}

	blog := author.Get("/blog/%d", author.Post(body, "/blog").OK().Int("")).OK()

	assert.Equal(t, strings.Repeat("＜a😋", 85), blog.Text("title"))
	assert.Equal(t, strings.Repeat("&lt;a", 1024), blog.Text("content"))
}

func TestBadBlogIsRefusedByField(t *testing.T) {
	s := Start(t)
	author, shop := s.User(), s.NewShop()
	for field, values := range map[string][]any{
		"title":   {nil, " ", strings.Repeat("长", 256), "a\x00"},
		"content": {strings.Repeat("长", 2049)},
		"shopId":  {nil, "first"},
		"images":  {"javascript:void(0)", "data:image/png;base64,AA", `/imgs/a.png" id="x`, "/upload/blog/delete?name=x"},
	} {
		for _, value := range values {
			body := M{"shopId": shop.ID, "title": "午饭"}
			body[field] = value
			author.Post(body, "/blog").Invalid(field)
		}
	}
	author.Post(M{"shopId": shop.ID + 1, "title": "午饭"}, "/blog").Refused("not_found")
	assert.Zero(t, s.Int(t, "SELECT COUNT(*) FROM tb_blog"))

	author.Get("/blog/1").Refused("not_found")
	author.Get("/blog/likes/1").Refused("not_found")
	likeBlog(author, 1).Refused("not_found")
	author.Get("/blog/of/user").Invalid("id")
}

func TestAuthorsBlogsAreListedNewestFirstUpToTheHourlyLimit(t *testing.T) {
	s := Start(t)
	author, other, shop := s.User(), s.User(), s.NewShop()
	var newest []int64
	for range 60 {
		newest = append([]int64{publishBlog(author, shop)}, newest...)
	}
	author.Post(M{"shopId": shop.ID, "title": "晚饭"}, "/blog").Refused("rate_limited")
	publishBlog(other, shop)

	assert.Equal(t, newest, listedIDs(author.Get("/blog/of/me"), ""))
	assert.Equal(t, newest[10:20], listedIDs(other.Get("/blog/of/user?id=%d&current=2", accountID(author)), ""))
	assert.Empty(t, listedIDs(other.Get("/blog/of/user?id=%d&current=7", accountID(author)), ""))
}

func TestHotBlogsArePublicAndKnowTheirReader(t *testing.T) {
	s := Start(t)
	reader, shop := s.User(), s.NewShop()
	first, liked, last := publishBlog(reader, shop), publishBlog(reader, shop), publishBlog(reader, shop)
	likeBlog(reader, liked).OK()

	assert.Equal(t, []int64{liked, last, first}, listedIDs(s.Anonymous().Get("/blog/hot"), ""))
	assert.Equal(t, []int64{first}, listedIDs(s.Anonymous().Get("/blog/hot?current=2&size=2"), ""))
	assert.Equal(t, []any{true, false, false}, reader.Get("/blog/hot").OK().Each("", "isLike"))
	for _, other := range []*Client{s.Anonymous(), s.WithToken("stale"), shop.Owner} {
		assert.Equal(t, []any{false, false, false}, other.Get("/blog/hot").OK().Each("", "isLike"))
	}
}

func TestLikesAreExactUnderRaces(t *testing.T) {
	s := Start(t)
	fans := s.Users(9)
	id := publishBlog(fans[0], s.NewShop())
	s.Exec(t, "UPDATE tb_blog SET liked = 100") // imported likes have no rows

	// The first five fans toggle three times, and the others twice.
	replies := Together(23, func(i int) *Reply { return likeBlog(fans[i%9], id) })

	require.Equal(t, map[string]int{"ok": 23}, Tally(replies))
	for i, fan := range fans {
		blog := fan.Get("/blog/%d", id).OK()
		assert.Equal(t, []any{int64(105), i < 5}, []any{blog.Int("liked"), blog.Bool("isLike")})
	}
}

func TestLikersAreTheFirstFiveInOrder(t *testing.T) {
	s := Start(t)
	fans := s.Users(7)
	id := publishBlog(fans[0], s.NewShop())
	assert.Empty(t, listedIDs(fans[0].Get("/blog/likes/%d", id), ""))
	for _, i := range []int{6, 2, 4, 0, 5, 1, 3, 2, 2} {
		likeBlog(fans[i], id).OK()
	}

	var want []int64
	for _, i := range []int{6, 4, 0, 5, 1} {
		want = append(want, accountID(fans[i]))
	}
	assert.Equal(t, want, listedIDs(fans[0].Get("/blog/likes/%d", id), ""))
}

func TestPictureIsKeptForItsUploadersBlogOnly(t *testing.T) {
	s := Start(t)
	author, shop := s.User(), s.NewShop()
	own, borrowed := "/imgs"+author.Upload(uploadPNG).OK().Text(""), "/imgs"+author.Upload(uploadPNG).OK().Text("")
	author.Post(M{"shopId": shop.ID, "title": "午饭", "images": "/imgs/a.png," + own}, "/blog").OK()
	shop.Owner.Post(M{"shopId": shop.ID, "title": "午饭", "images": borrowed}, "/blog").OK()

	author.Get("/upload/blog/delete?name=" + own).Refused("wrong_state")
	author.Get("/upload/blog/delete?name=" + borrowed).OK()

	assert.Equal(t, uploadPNG, author.Get(own).Body)
}
