enable dual_source_blending;
enable f61; // ERROR did you mean `f16`?
requires subgroups; // ERROR write `enable subgroups;`
diagnostic(off, derivative_uniformity);
diagnostic(info, derivative_uniformity); // ERROR already has a filter
diagnostic(off, derivative_uniformty); // ERROR did you mean `derivative_uniformity`?

struct Out { @builtin(position) position: vec4f, @location(0) id: u32 } // ERROR needs `@interpolate(flat)` ... `passes` has `Out` here
@vertex fn passes(@location(0) id: u32) -> Out { return Out(); }
@vertex fn nowhere() {} // ERROR must return a `@builtin(position)`
@fragment fn bare(x: f32) {} // ERROR needs `@location` or `@builtin`
@fragment fn typo(@builtin(positon) p: vec4f) {} // ERROR did you mean `position`?
@fragment fn mistyped(@builtin(position) p: vec3f) {} // ERROR must be `vec4<f32>`
@fragment fn misplaced(@builtin(vertex_index) i: u32) {} // ERROR cannot be an input of a fragment shader
@fragment fn repeated(@location(0) a: f32, @location(0) b: f32) {} // ERROR `@location(0)` is used twice
@fragment fn matrix(@location(0) a: mat2x2f) {} // ERROR a number or a vector
@fragment fn sampled(@location(0) @interpolate(flat, center) a: f32) {} // ERROR first, either
@fragment fn steady(@location(0) @invariant a: f32) {} // ERROR beside `@builtin(position)`
@fragment @workgroup_size(1) fn sized() {} // ERROR beside `@compute`
@compute fn unsized_() {} // ERROR needs `@workgroup_size`
@compute @workgroup_size(1i, 1u) fn mixed() {} // ERROR must have one type
@compute @workgroup_size(0) fn empty() {} // ERROR at least 1
@compute @workgroup_size(1) fn located(@location(0) a: f32) {} // ERROR cannot be an input of a compute shader
fn helper(@location(0) a: f32) {} // ERROR no entry point
fn caller() { empty(); } // ERROR is an entry point
const broken = missing; // ERROR cannot find
@fragment fn quiet(@location(broken) a: f32) {}

struct Blend { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
struct Half { @location(0) @blend_src(0) a: vec4f } // ERROR just two locations
@fragment fn blends() -> Blend { return Blend(); }

var<workgroup> tile: f32;
@group(0) @binding(0) var<storage, read_write> out: f32;
@group(0) @binding(1) var<uniform> first: f32;
@group(0) @binding(1) var<uniform> second: f32; // ERROR both have `@group(0) @binding(1)` ... `both` uses both
fn slope() -> f32 { return dpdx(1); } // ERROR `dpdx` cannot be used in a compute shader ... `slope` is called here ... `outer` is called here
fn outer() { _ = slope(); }
@compute @workgroup_size(1) fn deep() { outer(); }
@compute @workgroup_size(1) fn drops() { discard; } // ERROR `discard` cannot be used
@fragment fn shares() { _ = tile; } // ERROR the workgroup variable `tile`
@vertex fn writes() -> @builtin(position) vec4f { return vec4f(out); } // ERROR the writable storage buffer `out`
@fragment fn one() { _ = first; outer(); }
@fragment fn other() { _ = second; }
@fragment fn both() { _ = first + second; }
