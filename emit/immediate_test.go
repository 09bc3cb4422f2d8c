package emit_test

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

func TestImmediatesOnTheDevice(t *testing.T) {
	t.Parallel()
	testenv.Device(t, native.Driver{})
	const want = "[5 6 7] [255 0 0 255 0 0 255 255]"
	if out := run(t, generateModule(t, "shaders", archived(t, "immediate.txtar"))); out != want {
		t.Errorf("got %s, want %s", out, want)
	}
}
