package demo

import "github.com/voucherd/voucherd/model/form"

// writeBlogs has a buyer write about a shop.
func (p *play) writeBlogs(author, shopID int64) {
	for _, blog := range []struct{ title, content string }{
		{"汤头很鲜 A fine broth", "面是现拉的，午市要排队。<br>The noodles are pulled to order. Expect a queue at lunch."},
		{"抢到了代金券 I got the voucher", "到店出示券码就能用。<br>Just show the code at the counter."},
	} {
		p.check(p.Blogs.Publish(p.ctx, author, form.Blog{ShopID: form.Give(shopID), Title: form.Give(blog.title), Content: form.Give(blog.content)}))
	}
}
