package uniformity

import (
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

const prelude = `enable subgroups;
@group(0) @binding(0) var<storage, read_write> rw: array<u32>;
@group(0) @binding(1) var<uniform> u: u32;
@group(0) @binding(2) var image: texture_storage_2d<r32uint, read_write>;
var<workgroup> shared_: array<u32, 4>;
var<workgroup> counter: atomic<u32>;
fn sync() { workgroupBarrier(); }
fn syncIf(x: u32) { if x > 0 { sync(); } }
fn syncIfAt(p: ptr<function, u32>) { syncIf(*p); }
fn loadAt(p: ptr<workgroup, u32>) -> u32 { return workgroupUniformLoad(p); }
fn first(a: u32, b: u32) -> u32 { return a; }
fn read() -> u32 { return rw[0]; }
fn store(p: ptr<function, u32>, x: u32) { *p = x; }
fn storeIf(p: ptr<function, u32>, x: u32) { if u > 0 { return; } *p = x; }
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) sub: u32) {
`

func analyse(t *testing.T, src string) (diag.List, *check.Info) {
	t.Helper()
	file, errs := syntax.Parse(diag.NewFile("a.wgsl", src), syntax.WGSL)
	if errs != nil {
		t.Fatal(errs)
	}
	info, errs := check.File(file)
	if errs != nil {
		t.Fatal(errs)
	}
	return Check(file, info).Sorted(), info
}

// Each line is the body of main. An error is wanted after each ✗, and a warning after each △.
const bodies = `
if u > 0 && group.x > 0 && arrayLength(&rw) > 0 { sync(); }
if i > 0 { ✗sync(); sync(); } sync(); if rw[0] > 0 { ✗workgroupBarrier(); }
if i > 0 { return; } ✗sync();
if u > 0 { return; } else if i > 0 {} sync();
if i > 0 {} else if u > 0 { return; } ✗sync();
if i > 0 {} else if u > 0 { ✗sync(); }
_ = i > 0 && ✗loadAt(&shared_[0]) > 0;
switch i { case 1 { break; } default {} } sync();
switch i { case 1 { return; } default {} } ✗sync();
loop { ✗sync(); if i > 0 { break; } }
loop { sync(); if i > 0 { break; } break; } sync();
loop { ✗sync(); continuing { break if i > 0; } }
for (var n = 0u; n < i; n++) {} sync();
while u > 0 { if i > 0 { return; } } ✗sync();
return; if i > 0 { sync(); }
var v = i; v = 0; syncIf(v);
var v = i; v += 1; syncIf(✗v);
var v = i; if u > 0 { v = 0; } syncIf(✗v);
var v = i; if u > 0 { v = 0; } else { v = 1; } syncIf(v);
var v = 0u; if i > 0 { v = 1; } syncIf(✗v);
var v = 0u; if u > 0 { v = i; return; } syncIf(v);
var v = 0u; if u > 0 { v = i; } else { syncIf(v); }
var v = 0u; while u > 0 { syncIf(✗v); v = i; }
var v = 0u; loop { syncIf(v); if u > 0 { v = i; break; } } syncIf(✗v);
var v = i; loop { if u > 0 { v = 0; break; } if u > 1 { break; } v = 0; } syncIf(✗v);
var v = 0u; loop { v = i; if u > 0 { continue; } v = 0; continuing { syncIf(✗v); break if u > 1; } }
var v = 0u; loop { v = i; v = 0; if u > 0 { break; } v = i; } syncIf(v);
var v = i; switch u { case 1 { v = 0; } default { if u > 2 { break; } v = 0; } } syncIf(✗v);
var v = vec2(i); v.x = 0; syncIf(✗v.x); v.yx = vec2(0); syncIf(v.x);
var a: array<u32, 2>; var n = i; let p = &a[n]; n = 0; *p = 1; syncIf(✗a[0]);
var v = 0u; let p = &v; while u > 0 { syncIf(✗v); *p = i; }
var v = i; syncIfAt(✗&v); store(&v, 0); syncIfAt(&v); store(&v, i); syncIf(✗v);
var a = array(i, i); store(&a[0], 0); syncIf(✗a[1]);
var v = i; storeIf(&v, 0); syncIf(✗v);
syncIf(first(0, i)); syncIf(✗first(i, 0)); syncIf(✗read());
syncIf(loadAt(&shared_[u])); _ = loadAt(✗&shared_[i]); syncIf(✗shared_[0]);
syncIf(✗atomicAdd(&counter, 1)); syncIf(✗textureLoad(image, vec2(0)).x);
if sub > 0 { _ = subgroupElect(); ✗sync(); }
if subgroupAdd(u) > 0 { _ = subgroupElect(); } if subgroupElect() { _ = ✗subgroupElect(); }
_ = subgroupShuffleXor(i, u); _ = subgroupShuffleXor(u, ✗i);
if i > 0 @diagnostic(off, subgroup_uniformity) { _ = subgroupElect(); ✗sync(); }
@diagnostic(warning, subgroup_uniformity) if i > 0 { _ = △subgroupElect(); } if i > 0 { _ = ✗subgroupElect(); }
loop @diagnostic(warning, subgroup_uniformity) { continuing { _ = △subgroupElect(); break if i > 0; } }
`

var unmark = strings.NewReplacer("✗", "", "△", "")

func TestRules(t *testing.T) {
	for want := range strings.Lines(bodies) {
		body := unmark.Replace(want)
		list, _ := analyse(t, prelude+body+"}")
		for i := len(list) - 1; i >= 0; i-- {
			at := max(int(list[i].At.Start)-len(prelude), 0)
			body = body[:at] + []string{"✗", "△"}[list[i].Severity] + body[at:]
		}
		if body != want {
			t.Errorf("got  %swant %s", body, want)
		}
	}
}

func TestChain(t *testing.T) {
	list, _ := analyse(t, `@group(0) @binding(0) var t: texture_2d<f32>;
@group(0) @binding(1) var s: sampler;
fn shade() -> vec4f { return textureSample(t, s, vec2f()); }
fn twice(x: f32) -> f32 { return 2 * x; }
@fragment fn fs(@location(0) alpha: f32) -> @location(0) vec4f {
  var cover = twice(alpha);
  if cover < 1 { return vec4f(); }
  return shade();
}`)
	var got []string
	for line := range strings.Lines(list.Text(false)) {
		if !strings.Contains(line, " | ") {
			got = append(got, strings.ReplaceAll(line, "`", "'"))
		}
	}
	const want = `a.wgsl:8:10: 'shade' must be called in uniform control flow
  a.wgsl:3:30: note: 'shade' leads to this call of 'textureSample', which needs that
  a.wgsl:7:6: note: control flow depends on this value
  a.wgsl:6:7: note: that depends on what is stored here
  a.wgsl:6:15: note: that depends on the result of 'twice'
  a.wgsl:5:30: note: the input 'alpha' may differ between invocations
  help: sample before the branch, call 'textureSampleLevel' or 'textureSampleGrad', or accept the risk with '@diagnostic(off, derivative_uniformity)'
`
	if got := strings.Join(got, ""); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWorkIsBounded(t *testing.T) {
	file, _ := syntax.Parse(diag.NewFile("a.wgsl", "fn f() { var v = 1; v++; }"), syntax.WGSL)
	info, _ := check.File(file)
	a := analysis{file: file, info: info, locals: make([]operand, file.NumNodes)}
	a.work = maxWork - 1
	if a.function(info.Funcs[0]) || len(a.failures) != 1 || !strings.Contains(a.failures[0].String(), "a.wgsl:1:4: the module is too complex") {
		t.Errorf("got %v", a.failures)
	}
}

func TestSubgroupUniformityIsNeeded(t *testing.T) {
	for condition, want := range map[string]bool{"group.x": false, "sub": true, "subgroupAdd(u)": true} {
		list, info := analyse(t, prelude+"if "+condition+" > 0 { _ = subgroupElect(); } }")
		if got := info.Needs[check.SubgroupUniformity].End != 0; got != want || len(list) > 0 {
			t.Errorf("under %s: needed: %v, with %v", condition, got, list)
		}
	}
}
