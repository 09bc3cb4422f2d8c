@group(0) @binding(0) var t: texture_2d<f32>;
@group(0) @binding(1) var s: sampler;
struct Pair { a: f32, b: u32 }
fn nothing(a: f32) {}
@must_use fn something() -> f32 { return 1; }
const called = something(); // ERROR cannot be called at module scope

fn f(i: i32, x: f32, v: vec3f, m: mat4x4f) {
  _ = x * i; // ERROR `*` cannot be applied to `f32` and `i32` ... never converts
  _ = m * v; // ERROR candidate: matCxR<T> * vecC<T> -> vecR<T> where T is f32|f16
  _ = -1u; // ERROR `-` cannot be applied to `u32`
  _ = v.w; // ERROR has no component `w`
  _ = v.xg; // ERROR cannot mix
  _ = v.xxxxx; // ERROR at most 4
  _ = v[3]; // ERROR out of bounds
  _ = v[x]; // ERROR an index must be
  _ = x[0]; // ERROR can be indexed
  _ = vec4f(v); // ERROR has 4 components, but gets 3
  _ = vec2f(i, x); // ERROR convert it: `f32(i)`
  _ = vec2(i, x); // ERROR cannot be made of (i32, f32)
  _ = mat2x2f(1, 2, 3); // ERROR 2 columns or 4 scalars
  _ = array(i, x); // ERROR must have one type
  _ = Pair(1); // ERROR has 2 members, but gets 1
  _ = f32(v); // ERROR converts one scalar
  _ = bitcast<vec2f>(x); // ERROR cannot be bitcast
  _ = nothing(1); // ERROR returns no value
  nothing(); // ERROR takes 1 argument, but gets 0
  nothing(i); // ERROR but the parameter is `f32` ... `a` is declared here
  something(); // ERROR must be used
  sin(x); // ERROR must be used
  _ = textureSample(t, s, v); // ERROR there is no `textureSample(texture_2d<f32>, sampler, vec3<f32>)` ... this `vec3<f32>` does not fit
  _ = textureSample(t, s, v.xy, vec2(i)); // ERROR `offset` must be a const-expression
  _ = textureSample(t, s, v.xy, vec2(0, 8)); // ERROR from -8 to 7
  _ = subgroupElect(); // ERROR enable subgroups;

  // One constant operand can be enough.
  _ = i / 0; // ERROR division by zero
  _ = x / 0;
  _ = i << 32; // ERROR cannot shift by 32
  _ = clamp(x, 1, 0); // ERROR low bound
  _ = smoothstep(1, 1, x); // ERROR must differ
  _ = extractBits(i, 30, 3); // ERROR at most 32
  _ = ldexp(x, 129); // ERROR at most 128

  // What meets a value of run time becomes concrete.
  let index: u32 = array(1, 2)[0];
  let later: u32 = array(1, 2)[i]; // ERROR this is `i32`
}
