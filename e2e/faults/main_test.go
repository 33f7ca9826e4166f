//go:build linux

// Package faults_test breaks servers, stores and links under a running sale,
// and has package history judge what the buyers were told.
//
// It runs when VOUCHERD_TEST_STACK is set, but on stacks of its own, since it kills their servers.
package faults_test

import (
	"testing"

	"github.com/voucherd/voucherd/e2e/harness"
)

func TestMain(m *testing.M) {
	harness.Main(m)
	for _, s := range stacks {
		s.Stop()
	}
}
