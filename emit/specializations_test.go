package emit_test

import (
	"strings"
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

func TestAnOptionCannotUndoAFixedFeature(t *testing.T) {
	t.Parallel()
	testenv.Device(t, native.Driver{})
	lines := strings.Split(run(t, generateModule(t, "shaders", archived(t, "fixed.txtar"))), "\n")
	for i, want := range []string{
		"[1] <nil>", `the pipeline "directed" fixes the feature "big" as true, so it cannot be given false`,
		`the pipeline "listed" fixes the feature "big" as false, so it cannot be given true`, "[2] <nil>",
	} {
		if len(lines) != 4 || !strings.Contains(lines[i], want) {
			t.Errorf("line %d of %q lacks %s", i, lines, want)
		}
	}
}

func TestOneKernelForHalvesAndFloats(t *testing.T) {
	t.Parallel()
	if !testenv.Device(t, native.Driver{}).Info().Has("shader-f16") {
		t.Skip("the GPU has no f16")
	}
	const want = "2049.5 2050" // past 2048, an f16 holds only even numbers
	if out := run(t, generateModule(t, "shaders", archived(t, "halves.txtar"))); out != want {
		t.Errorf("got %s, want %s", out, want)
	}
}
