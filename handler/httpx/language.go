package httpx

import "strings"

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
