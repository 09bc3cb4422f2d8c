package browser_test

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestInBrowser(t *testing.T) { browsertest.Run(t) }
