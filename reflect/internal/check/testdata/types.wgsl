override count = 4;
alias A = vec3; // ERROR needs 1 template argument, as in `vec3<f32>`
alias B = vec3<vec2f>; // ERROR needs a scalar type
alias C = mat2x2<i32>; // ERROR needs `f32` or `f16`
alias D = array<f32, 0>; // ERROR must be at least 1
alias E = array<f32, 1.5>; // ERROR must be an `i32` or a `u32`
alias F = array<array<f32>, 2>; // ERROR only known at run time
alias G = array<array<f32, count>, 2>; // ERROR depends on an override
alias H = array<sampler, 2>; // ERROR cannot be `sampler`
alias I = atomic<f32>; // ERROR needs `i32` or `u32`
alias J = ptr<function, f32, read>; // ERROR only the `storage` address space takes an access mode
alias K = ptr<storage, atomic<u32>>; // ERROR atomics need the access mode `read_write`
alias L = texture_2d<bool>; // ERROR needs `f32`, `i32` or `u32`
alias M = texture_storage_2d<rgba8unrom, write>; // ERROR did you mean `rgba8unorm`?
alias N = texture_depth_2d<f32>; // ERROR takes no template arguments
alias O = vec2h; // ERROR needs the extension `f16` ... enable f16;

struct Tail { items: array<f32>, after: f32 } // ERROR must be the last member
struct Same { a: f32, a: f32 } // ERROR two members named `a`
struct Layout {
  @align(12) a: f32, // ERROR power of two
  @align(4) b: vec4f, // ERROR at least 16
  @size(8) c: vec4f, // ERROR at least 16
  @size(16) @size(16) d: f32, // ERROR given twice
  @group(0) e: f32, // ERROR cannot stand on a struct member
  @align(count) f: f32, // ERROR must be a const-expression ... `count` is an override
}

var<workgroup> sized: array<f32, count>;
var<workgroup> computed: array<f32, count * 2>;
fn same(p: ptr<workgroup, array<f32, count>>) {}
fn differs(p: ptr<workgroup, array<f32, count * 2>>) {}
fn f() {
  same(&sized);
  differs(&computed); // ERROR but the parameter is
}
