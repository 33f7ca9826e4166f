package form

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/voucherd/voucherd/model"
)

// ParseOrderID reads an order ID as people paste it: with spaces, invisible marks or
// full-width digits, and in the quotes that a spreadsheet or our own CSV puts around it.
func ParseOrderID(s string) (model.OrderID, bool) {
	visible := strings.Join(strings.Fields(Narrow(s)), "")
	bare := strings.TrimFunc(visible, func(r rune) bool { return r == '=' || unicode.Is(unicode.Quotation_Mark, r) })
	id, err := strconv.ParseUint(bare, 10, 63)
	return model.OrderID(id), err == nil && id > 0
}
