package model

import (
	"html"
	"regexp"
	"strings"
	"time"
)

// Blog is a user's post about a shop.
type Blog struct {
	ID         int64     `json:"id"`
	ShopID     int64     `json:"shopId"`
	UserID     int64     `json:"userId"`
	Title      string    `json:"title"`
	Images     string    `json:"images"` // comma-joined
	Content    string    `json:"content"`
	Liked      int64     `json:"liked"`
	Comments   int64     `json:"comments"`
	CreateTime time.Time `json:"createTime"`
	UpdateTime time.Time `json:"updateTime"`
	Name       string    `json:"name" gorm:"-"`   // the author's
	Icon       string    `json:"icon" gorm:"-"`   // the author's
	IsLike     bool      `json:"isLike" gorm:"-"` // by the reader
}

// BlogInput publishes a blog.
type BlogInput struct {
	ShopID  Field[int64]  `json:"shopId"`
	Title   Field[string] `json:"title"`
	Images  Field[string] `json:"images"`
	Content Field[string] `json:"content"`
}

// imageAddress admits no scheme that runs code, and nothing that ends an attribute.
var imageAddress = regexp.MustCompile(`^(?:` + ImagePrefix + `/|(?i:https?)://)[^\s"'<>\\]+$`)

// Blog checks the input and returns it cleaned.
func (in BlogInput) Blog() (Blog, error) {
	var f Form
	var blog Blog
	f.Text("title", in.Title, &blog.Title, 255)
	f.Require("title", blog.Title != "")
	f.Text("content", in.Content, &blog.Content, 2048)
	f.Check(in.ShopID.Given, "shopId", "不能为空，请选择关联商户", "is required: choose the shop that the blog is about")
	f.Text("images", in.Images, &blog.Images, 2048)
	var images []string
	for image := range strings.SplitSeq(blog.Images, ",") {
		if image = strings.TrimSpace(image); image != "" {
			f.Check(imageAddress.MatchString(image), "images", "必须是 /imgs/ 或 http(s):// 开头的地址，以逗号分隔",
				"must be addresses that start with /imgs/ or http(s)://, joined by commas")
			images = append(images, image)
		}
	}
	blog.ShopID, blog.Images = in.ShopID.Value, strings.Join(images, ",")
	blog.Title, blog.Content = CleanBlogTitle(blog.Title), CleanBlogContent(blog.Content)
	return blog, f.Err()
}

// markupStart matches a line break, and whatever may open a tag, a comment or
// a character reference. An HTML parser reads any other < or & as text.
var markupStart = regexp.MustCompile(`<[bB][rR] */?>|<[a-zA-Z/!?]|&#?[a-zA-Z0-9]+;?`)

// CleanBlogTitle returns a title that reads the same as HTML and as text. An
// escape would show in the text, so a < or & that HTML would act on becomes
// its full-width twin. The number of characters stays the same.
func CleanBlogTitle(title string) string {
	return markupStart.ReplaceAllStringFunc(printable(title), func(match string) string {
		switch {
		case match[0] == '<':
			return "＜" + match[1:]
		case mayBeReference(match):
			return "＆" + match[1:]
		}
		return match
	})
}

// CleanBlogContent returns HTML whose only markup is <br>; other tags show as
// they were typed. A whole character reference, such as &lt;, stays one, so
// cleaning twice changes nothing. No character grows beyond 5 bytes.
func CleanBlogContent(content string) string {
	return markupStart.ReplaceAllStringFunc(printable(content), func(match string) string {
		switch {
		case match[0] == '<' && !strings.HasSuffix(match, ">"):
			return "&lt;" + match[1:]
		case match[0] == '&' && mayBeReference(match) && !isWholeReference(match):
			return "&amp;" + match[1:]
		}
		return match
	})
}

// mayBeReference errs towards yes, since browsers know a few names that package html does not.
func mayBeReference(s string) bool {
	return s[1] == '#' || strings.HasSuffix(s, ";") || html.UnescapeString(s) != s
}

func isWholeReference(s string) bool {
	return strings.HasSuffix(s, ";") && !strings.HasSuffix(html.UnescapeString(s), ";")
}

// printable marks the bytes that HTML would drop or SQL refuse.
func printable(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}
