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

// BlogQuery finds blogs for the admin. A zero field matches all.
type BlogQuery struct {
	Text     string // part of a title, or an ID
	AuthorID int64
	Page     Page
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
