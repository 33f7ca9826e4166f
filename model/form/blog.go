package form

import (
	"regexp"
	"strings"

	"github.com/voucherd/voucherd/model"
)

// Blog publishes a blog.
type Blog struct {
	ShopID  Field[int64]  `json:"shopId"`
	Title   Field[string] `json:"title"`
	Images  Field[string] `json:"images"`
	Content Field[string] `json:"content"`
}

// imageAddress admits no scheme that runs code, and nothing that ends an attribute.
var imageAddress = regexp.MustCompile(`^(?:` + model.ImagePrefix + `/|(?i:https?)://)[^\s"'<>\\]+$`)

// Clean checks the input and returns the blog, with its markup made harmless.
func (in Blog) Clean() (model.Blog, error) {
	var f Form
	var blog model.Blog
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
	blog.Title, blog.Content = model.CleanBlogTitle(blog.Title), model.CleanBlogContent(blog.Content)
	return blog, f.Err()
}
