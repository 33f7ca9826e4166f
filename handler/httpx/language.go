package httpx

import (
	"strings"

	"golang.org/x/text/language"
)

// maxLanguageHeader is several times what a browser sends; parsing is not linear in it.
const maxLanguageHeader = 256

// english reports whether Accept-Language puts English before Chinese.
func (r *Request) english() bool {
	header := r.Gin.GetHeader("Accept-Language")
	if header == "" || len(header) > maxLanguageHeader {
		return false
	}
	tags, _, _ := language.ParseAcceptLanguage(header)
	for _, tag := range tags {
		if base, _, _ := tag.Raw(); base.String() == "en" || base.String() == "zh" {
			return base.String() == "en"
		}
	}
	return false
}

// LinkInEnglish reads the parameter lang, since a link cannot set a header. Without it, Accept-Language decides.
func (r *Request) LinkInEnglish() bool {
	tag := strings.ToLower(r.Query("lang"))
	if tag == "" {
		return r.english()
	}
	base, _, _ := strings.Cut(tag, "-")
	r.Check(base == "zh" || base == "en", "lang", "必须是 zh 或 en", "must be zh or en")
	return base == "en"
}
