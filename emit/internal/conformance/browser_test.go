//go:build !js

package conformance

import (
	"fmt"
	"testing"

	"github.com/wgslgen/wgslgen/internal/browsertest"
)

// TestInBrowser runs the tests that need no corpus on Tint too. Programs are slow to compile there, so it tries fewer.
func TestInBrowser(t *testing.T) {
	browsertest.Run(t, fmt.Sprint("-programs=", *programs/4), fmt.Sprint("-seed=", *firstSeed))
}
