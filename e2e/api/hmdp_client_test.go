package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// These tests send what each page of hm-dianping's web client sends, spelled as
// it spells it: a bare token, queries that start with "?&", and no zero values.

// clientReads requires the fields that a page reads from the object at the
// path, each written name:type with the type as JavaScript names it.
func clientReads(t *testing.T, r *Reply, path, fields string) *Reply {
	t.Helper()
	require.Equal(t, http.StatusOK, r.OK().Status)
	for field := range strings.FieldsSeq(fields) {
		name, kind, _ := strings.Cut(field, ":")
		if kind == "Date" {
			r.Time(path + "." + name)
			continue
		}
		example := map[string]any{"number": 0.0, "string": "", "boolean": false}[kind]
		require.NotNil(t, example, field)
		assert.IsType(t, example, r.At(path+"."+name), "%s in %s", field, r)
	}
	return r
}

// clientShows requires a refusal that the client puts on screen.
func clientShows(t *testing.T, r *Reply, message string) {
	t.Helper()
	assert.Equal(t, []any{http.StatusOK, false, message}, []any{r.Status, r.Success, r.ErrorMsg})
}

const (
	clientUser     = "id:number nickName:string icon:string"
	clientBlogCard = "id:number title:string images:string name:string icon:string liked:number isLike:boolean"
	clientBlogRow  = "id:number title:string images:string liked:number comments:number"
)

// clientSite has a shop about 1 km from the place that the client always sends, and a blog with no pictures.
type clientSite struct {
	*Server
	shop           *Shop
	author, reader *Client
	blog           int64
}

func startClientSite(t *testing.T) clientSite {
	s := Start(t, withCodesInLog)
	site := clientSite{Server: s, shop: s.NewShop(), author: s.User(), reader: s.User()}
	site.shop.Owner.Do(http.MethodPut, M{"id": site.shop.ID, "name": "小巷茶餐厅", "x": 120.15, "y": 30.325}, "/shop").OK()
	site.blog = publishBlog(site.author, site.shop)
	return site
}

func TestClientLoginPages(t *testing.T) {
	s := Start(t, withCodesInLog)
	visitor := s.WithToken("left-over-from-an-old-login").With("Content-Type", "application/json;charset=UTF-8")
	const phone = "13712345678"
	clientShows(t, visitor.Post(nil, "/user/code?phone=137"), "手机号格式错误")
	code := codeFromLog(t, s, phone)
	clientShows(t, visitor.Post(M{"phone": phone, "code": "0"}, "/user/login"), "验证码错误")

	user := s.WithToken(visitor.Post(M{"phone": phone, "code": code}, "/user/login").OK().Text(""))
	clientReads(t, user.Get("/user/me"), "", clientUser)
	user.Post(nil, "/user/logout").OK()
	assert.Equal(t, http.StatusUnauthorized, user.Get("/user/me").Status)

	member := userWithPassword(t, s, "a password")
	clientShows(t, visitor.Post(M{}, "/user/login"), "手机号格式错误")
	clientShows(t, visitor.Post(M{"phone": member.Phone, "password": "a guess"}, "/user/login"), "手机号或密码错误")
	user = s.WithToken(visitor.Post(M{"phone": member.Phone, "password": "a password"}, "/user/login").OK().Text(""))
	assert.Equal(t, accountID(member), accountID(user))
}

func TestClientHomePage(t *testing.T) {
	s := startClientSite(t)
	for _, visitor := range []*Client{s.Anonymous(), s.WithToken("stale"), s.reader} {
		types := clientReads(t, visitor.Get("/shop-type/list"), "0", "id:number name:string icon:string")
		assert.Equal(t, "/imgs//types/ms.png", "/imgs/"+types.Text("0.icon"))
		clientReads(t, visitor.Get("/blog/hot?current=1"), "0", clientBlogCard)
		assert.Zero(t, visitor.Get("/blog/hot?current=2").OK().Len(""))
	}
	assert.Equal(t, http.StatusUnauthorized, likeBlog(s.Anonymous(), s.blog).Status)
	likeBlog(s.reader, s.blog).OK()
	blog := s.reader.Get("/blog/%d", s.blog).OK()
	assert.Equal(t, []any{1.0, true}, []any{blog.At("liked"), blog.At("isLike")})
}

func TestClientShopListPage(t *testing.T) {
	s := startClientSite(t)
	const list = "/shop/of/type?&typeId=1&current=%d%s&x=120.149993&y=30.334229"
	for _, visitor := range []*Client{s.Anonymous(), s.WithToken("stale")} {
		for _, sort := range []string{"", "&sortBy=comments", "&sortBy=score"} {
			shops := clientReads(t, visitor.Get(list, 1, sort), "0",
				"id:number name:string images:string score:number comments:number area:string distance:number avgPrice:number address:string")
			assert.InDelta(t, 1026, shops.At("0.distance"), 5)
			assert.Zero(t, visitor.Get(list, 2, sort).OK().Len(""))
		}
	}
}

func TestClientShopPage(t *testing.T) {
	s := startClientSite(t)
	visitor := s.WithToken("stale")
	clientReads(t, visitor.Get("/shop/%d", s.shop.ID), "", "name:string images:string score:number comments:number address:string openHours:string")
	clientShows(t, visitor.Get("/shop/%d", s.shop.ID+1000), "店铺不存在")
	assert.Zero(t, visitor.Get("/voucher/list/%d", s.shop.ID).OK().Len(""))

	s.shop.Ordinary()
	sale := s.shop.Sale(1)
	const voucher = "id:number title:string subTitle:string payValue:number actualValue:number type:number"
	vouchers := clientReads(t, visitor.Get("/voucher/list/%d", s.shop.ID), "0", voucher)
	clientReads(t, vouchers, "1", voucher+" stock:number beginTime:Date endTime:Date")
	assert.Equal(t, []any{0.0, 1.0}, vouchers.Each("", "type"))
	assert.NotContains(t, vouchers.At("0"), "endTime", "a null would be read as 1970, and hide the voucher")

	assert.Equal(t, http.StatusUnauthorized, visitor.Buy(sale).Status)
	assert.Regexp(t, `^\d+$`, s.reader.Buy(sale).OK().Text(""))
	clientShows(t, s.reader.Buy(sale), "禁止重复下单")
	clientShows(t, s.author.Buy(sale), "库存不足")
	soldOut := s.shop.Sale(0)
	vouchers = visitor.Get("/voucher/list/%d", s.shop.ID).OK()
	assert.Equal(t, []int64{soldOut, 0}, []int64{vouchers.Int("2.id"), vouchers.Int("2.stock")})
}

func TestClientBlogPage(t *testing.T) {
	s := startClientSite(t)
	blog := clientReads(t, s.reader.Get("/blog/%d", s.blog), "", clientBlogCard+" content:string createTime:Date userId:number shopId:number")
	clientReads(t, s.reader.Get("/shop/%d", blog.Int("shopId")), "", "name:string images:string score:number avgPrice:number")
	assert.Zero(t, s.reader.Get("/blog/likes/%d", s.blog).OK().Len(""))
	assert.Equal(t, s.author.Get("/user/me").At("id"), blog.At("userId"), "the page compares them with ===")

	likeBlog(s.reader, s.blog).OK()
	clientReads(t, s.reader.Get("/blog/likes/%d", s.blog), "0", clientUser)
	for _, followed := range []bool{false, true, false} {
		require.Equal(t, followed, s.reader.Get("/follow/or/not/%d", blog.Int("userId")).OK().Bool(""))
		setFollow(s.reader, blog.Int("userId"), !followed).OK()
	}
}

func TestClientBlogEditor(t *testing.T) {
	s := startClientSite(t)
	clientReads(t, s.author.Get("/shop/of/name?name="), "0", "id:number name:string area:string")
	shopID := s.author.Get("/shop/of/name?name=" + url.QueryEscape("茶餐")).OK().Int("0.id")
	var pictures []string
	for range 3 {
		pictures = append(pictures, "/imgs"+s.author.Upload(uploadPNG).OK().Text(""))
	}
	s.author.Get("/upload/blog/delete?name=" + pictures[2]).OK()

	body := M{"title": "下午茶", "content": "第一行\n第二行", "images": strings.Join(pictures[:2], ",")}
	clientShows(t, s.author.Post(body, "/blog"), "shopId 不能为空，请选择关联商户")
	body["shopId"] = shopID
	s.author.Post(body, "/blog").OK()
	s.author.Post(M{"title": "没有照片", "images": "", "shopId": shopID}, "/blog").OK()

	shown := strings.Split(s.author.Get("/blog/of/me").OK().Text("1.images"), ",")
	assert.Equal(t, pictures[:2], shown)
	assert.Equal(t, uploadPNG, s.Anonymous().Get(shown[0]).Body)
}

func TestClientOwnPage(t *testing.T) {
	s := startClientSite(t)
	me := clientReads(t, s.author.Get("/user/me"), "", clientUser)
	clientReads(t, s.author.Get("/user/info/%d", me.Int("id")), "", "introduce:string city:string gender:number credits:number level:number")
	clientReads(t, s.author.Get("/blog/of/me"), "0", clientBlogRow)
	assert.Zero(t, s.reader.Get("/blog/of/me").OK().Len(""))

	setFollow(s.reader, me.Int("id"), true).OK()
	feed := clientReads(t, s.reader.Get("/blog/of/follow?&lastId=%d", time.Now().UnixMilli()+1), "list.0", clientBlogCard)
	end := s.reader.Get("/blog/of/follow?&offset=%d&lastId=%d", feed.Int("offset"), feed.Int("minTime"))
	assert.JSONEq(t, `{"success":true}`, string(end.Body))
}

func TestClientOtherUsersPage(t *testing.T) {
	s := startClientSite(t)
	id := clientReads(t, s.reader.Get("/user/%d", accountID(s.author)), "", clientUser).Int("id")
	clientReads(t, s.reader.Get("/user/info/%d", id), "", "introduce:string")
	clientReads(t, s.reader.Get("/blog/of/user?&id=%d&current=1", id), "0", clientBlogRow)
	assert.False(t, s.reader.Get("/follow/or/not/%d", id).OK().Bool(""))
	assert.Zero(t, s.reader.Get("/follow/common/%d", id).OK().Len(""))

	setFollow(s.reader, accountID(s.shop.Owner), true).OK()
	setFollow(s.author, accountID(s.shop.Owner), true).OK()
	clientReads(t, s.reader.Get("/follow/common/%d", id), "0", clientUser)
}
