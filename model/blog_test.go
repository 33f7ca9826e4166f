package model

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var blogTexts = []struct{ typed, title, content string }{
	{"a < b & c > d", "a < b & c > d", "a < b & c > d"},
	{`<3 R&D "好吃" it's >_<`, `<3 R&D "好吃" it's >_<`, `<3 R&D "好吃" it's >_<`},
	{"一<br>二<BR />三", "一＜br>二＜BR />三", "一<br>二<BR />三"},
	{"<b>x</b>", "＜b>x＜/b>", "&lt;b>x&lt;/b>"},
	{"<br id=x><!--<?", "＜br id=x>＜!--＜?", "&lt;br id=x>&lt;!--&lt;?"},
	{"?a=1&copy=2&#60", "?a=1＆copy=2＆#60", "?a=1&amp;copy=2&amp;#60"},
	{"&lt;i&gt;&nbsp;", "＆lt;i＆gt;＆nbsp;", "&lt;i&gt;&nbsp;"},
	{"&notit;", "＆notit;", "&amp;notit;"},
	{"<\x00b\xff", "<\uFFFDb\uFFFD", "<\uFFFDb\uFFFD"},
}

func TestCleanBlogChangesOnlyWhatHTMLWouldActOn(t *testing.T) {
	for _, text := range blogTexts {
		assert.Equal(t, text.title, CleanBlogTitle(text.typed))
		assert.Equal(t, text.content, CleanBlogContent(text.typed))
	}
}

// shown returns what a browser shows for a div's HTML, with <br> as a newline. Other markup fails the test.
func shown(t *testing.T, source string) string {
	nodes, err := html.ParseFragment(strings.NewReader(source), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	require.NoError(t, err)
	var text strings.Builder
	for _, node := range nodes {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
			continue
		}
		require.True(t, node.Type == html.ElementNode && node.DataAtom == atom.Br && len(node.Attr) == 0, "markup in %q", source)
		text.WriteString("\n")
	}
	return text.String()
}

func FuzzCleanBlog(f *testing.F) {
	for _, text := range blogTexts {
		f.Add(text.typed)
	}
	lineBreak, reference := regexp.MustCompile(`<[bB][rR] */?>`), regexp.MustCompile(`&#?\w+;`)
	narrow := strings.NewReplacer("＜", "<", "＆", "&")
	f.Fuzz(func(t *testing.T, typed string) {
		title, content := CleanBlogTitle(typed), CleanBlogContent(typed)
		require.Equal(t, title, CleanBlogTitle(title))
		require.Equal(t, content, CleanBlogContent(content))
		require.LessOrEqual(t, utf8.RuneCountInString(title), utf8.RuneCountInString(typed))
		require.LessOrEqual(t, len(content), 5*utf8.RuneCountInString(typed))
		require.Equal(t, narrow.Replace(printable(typed)), narrow.Replace(title))

		shownTitle, shownContent := shown(t, title), shown(t, content)
		if strings.Contains(typed, "\r") { // HTML reads it as a newline
			return
		}
		require.Equal(t, title, shownTitle)
		if !reference.MatchString(typed) {
			require.Equal(t, lineBreak.ReplaceAllString(printable(typed), "\n"), shownContent)
		}
	})
}
