package sms

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"github.com/voucherd/voucherd/config"
)

// titleLengths are the fewest characters that a provider allows any account in a variable.
var titleLengths = map[string]int{config.Aliyun: 20, config.Tencent: 6}

// plainTitle stands in for a title that a provider does not take.
const plainTitle = "商品"

// titleWord leaves out the signs that make a link or look like a sign's 【】, but keeps a price such as 9.9.
var titleWord = regexp.MustCompile(`(\d\.\d|[\pL\pN%])+`)

// fitTitle makes a title fit a template's variable.
func fitTitle(title string, length int) string {
	words := []rune(strings.Join(titleWord.FindAllString(width.Fold.String(title), -1), " "))
	if len(words) > length {
		words = words[:length]
		// Half of a number would be another price.
		if cut := strings.TrimRight(string(words), "0123456789."); cut != "" {
			words = []rune(cut)
		}
	}
	return cmp.Or(strings.TrimSpace(string(words)), plainTitle)
}
