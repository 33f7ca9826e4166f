package httpx

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCellTextIsMarkedOnlyWhereASpreadsheetWouldInterpretIt(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "＝1+1", "\tx", "007", "1/2", "1e+5", "50%", "11月11日", "TRUE", "#N/A"} {
		assert.Equal(t, "'"+text, Cells{}.Text(text))
	}
	for _, text := range []string{"", "100元代金券", "1+1 deal", "a=b", "138****0001", "true love"} {
		assert.Equal(t, text, Cells{}.Text(text))
	}
}
