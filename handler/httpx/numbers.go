package httpx

import (
	"math"
	"strconv"
	"strings"

	"github.com/voucherd/voucherd/model/form"
)

// parseInt reads a whole number as people and forms write it: "100", " １００ ", "100.0".
func parseInt(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		whole, fraction, _ := strings.Cut(form.Narrow(text), ".")
		if strings.Trim(fraction, "0") != "" {
			return 0, false
		}
		n, err = strconv.ParseInt(whole, 10, 64)
	}
	return n, err == nil
}

func parseFloat(text string) (float64, bool) {
	n, err := strconv.ParseFloat(form.Narrow(text), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}
