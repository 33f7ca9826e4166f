package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestYuanKeepsItsSignAndBothDecimals(t *testing.T) {
	for fen, want := range map[int64]string{0: "0.00", 5: "0.05", -5: "-0.05", 7990: "79.90", -MaxAmount: "-100000000.00"} {
		assert.Equal(t, want, Yuan(fen))
	}
}
