// Package digits makes the codes that people read out and type.
package digits

import (
	"crypto/rand"
	"fmt"
	"math/big"
)

// Random returns n decimal digits that cannot be guessed.
func Random(n int) string {
	// rand.Reader cannot fail.
	value, _ := rand.Int(rand.Reader, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil))
	return fmt.Sprintf("%0*d", n, value)
}
