//go:build !js

package shadertest_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

const light = `@group(0) @binding(0) var<uniform> range: f32;
override full = 1f;
fn part(d: f32, whole: ptr<uniform, f32>) -> f32 { return d / *whole; }
fn fade(d: f32) -> f32 { return full - part(d, &range); }
`

const lightTest = `import super::light::{fade, range};

fn test_is_full_at_the_lamp() {
    range = 2;
    //wgslgen:assert fade(0) == 1
}
fn test_fades() {
    range = 2;
    let d = 1f;
    //wgslgen:print range
    //wgslgen:assert fade(d) < 0.25
    @if(false) range = 3;
}
@compute @workgroup_size(4)
fn test_lanes(@builtin(local_invocation_index) lane: u32) {
    //wgslgen:assert lane < 3
}
`

func TestGoTestShowsTheLineAndTheValuesOfAFailure(t *testing.T) {
	testenv.Device(t, native.Driver{})
	dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{"shaders/light.wgsl": light, "shaders/light_test.wgsl": lightTest})
	pkg, err := emit.Generate(filepath.Join(dir, "shaders"), emit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(pkg.Write(), testenv.UserModule(dir)); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "go", "test", "-v", "./gen")
	command.Dir = dir
	out, err := command.CombinedOutput()
	for _, want := range []string{
		"--- PASS: TestShaderLight/test_is_full_at_the_lamp",
		"--- FAIL: TestShaderLight/test_fades",
		`light_test.wgsl:10: pass "test_fades", invocation (0, 0, 0): range = 2`,
		`light_test.wgsl:11: pass "test_fades", invocation (0, 0, 0): assertion failed: fade(d) < 0.25, with d = 1, fade(d) = 0.5`,
		"invocation (3, 0, 0): assertion failed: lane < 3, with lane = 3\n",
	} {
		if err == nil || !strings.Contains(string(out), want) {
			t.Fatalf("go test gives %v, or does not say %q:\n%s", err, want, out)
		}
	}
}
