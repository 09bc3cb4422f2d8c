struct Flags { on: bool }
var plain: f32; // ERROR needs an address space
var<function> local: f32; // ERROR cannot be declared outside a function
var<private> untyped; // ERROR needs a type or an initializer
var<uniform> unbound: f32; // ERROR needs both `@group` and `@binding`
@group(0) var<private> bound: f32; // ERROR cannot stand on
@group(0) @binding(0) var<uniform> fine: f32;
@group(0) @binding(1) var<uniform> flags: Flags; // ERROR `bool` has no layout
@group(0) @binding(2) var<uniform> open: array<vec4f>; // ERROR only in `storage`
@group(0) @binding(3) var<storage, write> sink: f32; // ERROR cannot be write-only
@group(0) @binding(-1) var s: sampler; // ERROR at least 0
@group(0) @binding(4) var<storage> data: array<u32>;
var<workgroup> start: f32 = 1; // ERROR cannot have an initializer
var<private> counter: atomic<u32>; // ERROR atomics belong in
var<workgroup> total: atomic<u32>;
var<immediate> push: array<f32, 2>; // ERROR cannot hold arrays
var<private> copy = fine; // ERROR `fine` is a variable
@id(1) override first = 1;
@id(1) override second = 2; // ERROR already belongs to `first`
override vector = vec2f(); // ERROR must be a scalar
const early = first; // ERROR must be a const-expression

fn f(p: f32, q: ptr<function, f32>) {
  let value = 1;
  var v = vec4f();
  var<private> inner = 1; // ERROR cannot be declared inside a function
  var i: i32 = 1.5; // ERROR this is `abstract-float`, but the declared type is `i32`
  value = 2; // ERROR is a `let` value ... declare it with `var`
  p = 2; // ERROR is a parameter
  q = 2; // ERROR a pointer cannot be changed
  *q = value; // ERROR convert it: `f32(value)`
  fine = 1; // ERROR read-only
  data[0] = 1; // ERROR add the access mode `read_write`
  total = 1; // ERROR atomicStore
  _ = total; // ERROR atomicLoad(&total)
  _ = data; // ERROR cannot be read as a whole
  v.zyx.xy = vec2f();
  v.xxy.yz += vec2f();
  v.xyx.xz = vec2f(); // ERROR cannot repeat a component
  v.x *= v; // ERROR the result of `*` is `vec4<f32>`
  v.x++; // ERROR needs an `i32` or a `u32`
  _ = &v.x; // ERROR components have no address
  _ = &value; // ERROR only a variable
  _ = *v; // ERROR needs a pointer
}
