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

const kernels = `struct Tally { count: atomic<u32>, kept: array<u32> }
@group(0) @binding(0) var<uniform> least: u32;
@group(0) @binding(3) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32, 2>;
@group(2) @binding(0) var<storage, read_write> tally: Tally;
var<workgroup> parts: array<u32, 4>;

fn at(list: ptr<storage, array<u32>>, i: u32) -> u32 { return list[i]; }

@compute @workgroup_size(64)
fn keep(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&input) && at(&input, id.x) >= least {
        tally.kept[atomicAdd(&tally.count, 1)] = input[id.x];
    }
}

@compute @workgroup_size(4)
fn reduce(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    parts[lane] = input[4 * group.x + lane];
    workgroupBarrier();
    if lane == 0 { sums[group.x] = parts[0] + parts[1] + parts[2] + parts[3]; }
    workgroupBarrier();
}

@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f { return at * f32(least); }
`

const kernelsTest = `import super::kernels::{keep, reduce, paint, least, input, sums, tally};

//wgslgen:length input=5 tally=3
fn test_keep() {
    least = 30;
    for (var i = 0u; i < 64; i++) {
        if i < 5 { input[i] = 10 * i; }
        keep(vec3(i, 0, 0));
    }
    let count = atomicLoad(&tally.count);
    //wgslgen:print count, tally.kept[0], tally.kept[1], arrayLength(&tally.kept)
}

//wgslgen:length input=8
@compute @workgroup_size(4)
fn test_reduce(@builtin(local_invocation_index) lane: u32) {
    input[lane] += lane;
    input[lane + 4] += 10;
    storageBarrier();
    reduce(lane, vec3(0));
    reduce(lane, vec3(1, 0, 0));
    storageBarrier();
    //wgslgen:assert sums[0] == 6 && sums[1] == 40
}

fn test_paint() {
    least = 2;
    //wgslgen:assert paint(vec4f(3)).x == 6 && sums[0] == 0
}
`

func TestGoTestShowsTheLineAndTheValuesOfAFailure(t *testing.T) {
	testenv.Device(t, native.Driver{})
	dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{
		"shaders/light.wgsl": light, "shaders/light_test.wgsl": lightTest, "shaders/kernels.wgsl": kernels, "shaders/kernels_test.wgsl": kernelsTest,
	})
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
		"--- PASS: TestShaderKernels/test_reduce",
		"--- PASS: TestShaderKernels/test_paint",
		"count = 2, tally.kept[0] = 30, tally.kept[1] = 40, arrayLength(&tally.kept) = 3\n",
		`light_test.wgsl:10: pass "test_fades", invocation (0, 0, 0): range = 2`,
		`light_test.wgsl:11: pass "test_fades", invocation (0, 0, 0): assertion failed: fade(d) < 0.25, with d = 1, fade(d) = 0.5`,
		"invocation (3, 0, 0): assertion failed: lane < 3, with lane = 3\n",
	} {
		if err == nil || !strings.Contains(string(out), want) {
			t.Fatalf("go test gives %v, or does not say %q:\n%s", err, want, out)
		}
	}
}
