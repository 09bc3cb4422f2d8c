//go:build !js

package debug_test

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/browsertest"
)

// TestInBrowser puts the directives' code through Tint, with its analysis of uniformity.
func TestInBrowser(t *testing.T) { browsertest.Run(t) }
