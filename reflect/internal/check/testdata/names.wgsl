struct Light { position: vec3f, colour: vec3f }
const later = earlier + 1;
const earlier = 1;
const twice = 1;
const twice = 2; // ERROR `twice` is declared twice ... first declaration
const a = b;
const b = a; // ERROR `a` is defined in terms of itself ... `a` uses `b` here
struct Node { next: array<Node, 1> } // ERROR `Node` is defined in terms of itself
alias Lihgts = array<Lihgt, 4>; // ERROR cannot find a type named `Lihgt` ... did you mean `Light`?

fn shadows(sin: f32) -> f32 {
  let earlier = f32(earlier);
  { let sin = 2; }
  return sin + earlier;
}

fn mistakes(light: Light, x: f32) {
  let x = 1; // ERROR `x` is declared twice
  _ = ligth; // ERROR did you mean `light`?
  _ = light.color; // ERROR `Light` has no member `color` ... did you mean `colour`?
  _ = normalise(light.position); // ERROR did you mean `normalize`?
  _ = Light; // ERROR expected a value, but `Light` is a type
  _ = light(); // ERROR expected a function, but `light` is a parameter
  var v: later; // ERROR expected a type, but `later` is a constant
  _ = light<f32>; // ERROR takes no template arguments
  { let inner = 1; }
  _ = inner; // ERROR cannot find a value named `inner`
}

// One mistake gives one message.
fn noCascade(lights: Lihgts) -> f32 {
  let broken = undefined * 2; // ERROR `undefined`
  var copy = broken.x + lights[0].position.x + a + twice;
  copy += noCascade2(broken, copy);
  return copy;
}
fn noCascade2(p: f32, q: f32) -> f32 { return p; }

fn hides(min: f32) {
  _ = min(1, 2); // ERROR hides WGSL's own `min`
  _ = min(3, 4);
}

fn foreign() {
  _ = lerp(1, 2, 0.5); // ERROR did you mean `mix`?
  _ = float3(1); // ERROR did you mean `vec3f`?
  var m: mat4; // ERROR did you mean `mat4x4f`?
}
