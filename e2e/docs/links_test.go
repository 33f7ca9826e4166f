// Package docs_test checks the repository's Markdown files.
package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`(?m)(?:\]\(|\b(?:src|href)="|^\[[^\]]+\]: +)([^)"\s]+)`)
	hasScheme   = regexp.MustCompile(`^[a-z]+:`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*\S)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	repository := os.DirFS("../..")
	require.Contains(t, pages(t, repository), "docs/configuration.md")
	assert.Empty(t, brokenLinks(t, repository))
}

func TestBrokenLinksAreFound(t *testing.T) {
	files := fstest.MapFS{
		"docs/a.md": {Data: []byte("# A shop's `key`\n## 限制\n## 限制\n```sh\n# comment\n[code](x.md)\n```\n[up](../README.md) [self](#限制-1) [gone](#限制-2)")},
		"README.md": {Data: []byte("[ok](docs/a.md#a-shops-key) [folder](docs/) [web](https://example.com/x) `[code](x.md)`\n" +
			"[gone](docs/b.md) [comment](docs/a.md#comment) <img src=\"a.png\">\n[name]: c.md")},
	}
	assert.Equal(t, []string{
		"README.md: docs/b.md", "README.md: docs/a.md#comment", "README.md: a.png", "README.md: c.md", "docs/a.md: #限制-2",
	}, brokenLinks(t, files))
}

func brokenLinks(t *testing.T, files fs.FS) (broken []string) {
	for _, page := range pages(t, files) {
		text := codeSpan.ReplaceAllString(prose(t, files, page), "")
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if target := match[1]; !hasScheme.MatchString(target) && !exists(t, files, page, target) {
				broken = append(broken, page+": "+target)
			}
		}
	}
	return broken
}

func pages(t *testing.T, files fs.FS) (names []string) {
	require.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func exists(t *testing.T, files fs.FS, page, target string) bool {
	name, anchor, _ := strings.Cut(target, "#")
	if name != "" {
		page = path.Join(path.Dir(page), name)
	}
	if _, err := fs.Stat(files, page); err != nil {
		return false
	}
	return anchor == "" || anchors(prose(t, files, page))[anchor]
}

// prose leaves out the blocks of code, where a comment looks like a heading.
func prose(t *testing.T, files fs.FS, page string) string {
	text, err := fs.ReadFile(files, page)
	require.NoError(t, err)
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchors names the headings as GitHub does.
func anchors(text string) map[string]bool {
	found := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		first := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := first
		for n := 1; found[anchor]; n++ {
			anchor = fmt.Sprintf("%s-%d", first, n)
		}
		found[anchor] = true
	}
	return found
}
