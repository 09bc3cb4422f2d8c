package runtime_test

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/browsertest"
)

// TestInBrowser puts all that the runtime sends through a second, stricter WebGPU.
func TestInBrowser(t *testing.T) { browsertest.Run(t, "-test.short") }
