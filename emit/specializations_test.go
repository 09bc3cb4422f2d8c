package emit_test

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

func TestSpecializationsOnTheDevice(t *testing.T) {
	t.Parallel()
	testenv.Device(t, native.Driver{})
	const want = "8 4.5 10 3 2\n[0.20 0.00 0.40 2.00]" // 1 + 3 + 4, and 1.5 + 3
	if out := run(t, generateModule(t, "shaders", archived(t, "specialized.txtar"))); out != want {
		t.Errorf("got %s, want %s", out, want)
	}
}
