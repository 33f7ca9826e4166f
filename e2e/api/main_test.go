// Package api_test tests the JSON API through the real router and real stores.
package api_test

import (
	"testing"

	"github.com/voucherd/voucherd/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
