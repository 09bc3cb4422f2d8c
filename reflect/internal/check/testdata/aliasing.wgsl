var<private> global: f32;
fn copy(to: ptr<private, f32>, source: ptr<private, f32>) { *to = *source; }
fn sum(a: ptr<private, f32>, b: ptr<private, f32>) -> f32 { return *a + *b; }
fn forward(a: ptr<private, f32>, b: ptr<private, f32>) { copy(a, b); }
fn readGlobal() -> f32 { return global; }
fn store(p: ptr<private, f32>) { *p = readGlobal(); }
fn overwrite(p: ptr<private, f32>) { *p = 1; }
fn both(p: ptr<private, f32>) -> f32 { overwrite(&global); return *p; }
var<private> other: f32;

fn f() {
  let p = &global;
  _ = sum(p, &global);
  copy(&other, p);
  store(&other);
  copy(p, &global); // ERROR two pointers into `global`
  forward(p, p); // ERROR two pointers into `global`
  store(p); // ERROR both by name and through this pointer
  _ = both(p); // ERROR both by name and through this pointer
}
