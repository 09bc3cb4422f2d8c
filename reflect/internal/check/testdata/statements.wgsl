fn returns(x: f32) -> f32 {
  if x > 0 { return 1; } else if x < 0 { return -1; }
} // ERROR can reach its end without returning
fn everyPath(i: i32) -> f32 {
  switch i { case 1, 2 { return 1; } default { loop { if i > 0 { return 2; } } } }
}
fn none() { return 1; } // ERROR add `-> i32`
fn some() -> f32 { return; } // ERROR must return a value
fn wrong() -> f32 { return 1u; } // ERROR the function's result is `f32`

fn jumps(i: i32, v: vec2f) {
  if i {} // ERROR a condition must be `bool`
  while v > v {} // ERROR `all` or `any`
  { break; } // ERROR in a loop or a switch
  switch i { default { continue; } } // ERROR must stand in a loop
  loop {} // ERROR never ends
  for (;;) { switch i { default { break; } } } // ERROR never ends
  loop { continuing { break; } } // ERROR break if
  loop { break; continuing { continue; } } // ERROR cannot stand in a `continuing`
  loop { break; continuing { loop { return; } } } // ERROR cannot stand in a `continuing`
  loop { continuing { loop { if i > 0 { continue; } break; } break if true; } }
  loop {
    let before = 1;
    if i > 0 { continue; }
    let after = 2;
    continuing { break if before == after; } // ERROR a `continue` can skip its declaration
  }
  switch i { case 1 {} } // ERROR needs a `default`
  switch i { case default {} default {} } // ERROR two defaults
  switch i { case 1, 2 - 1, default {} } // ERROR two cases for 1
  switch i { case 1u, default {} } // ERROR must have one type
  switch 1 { case i, default {} } // ERROR must be a const-expression
  @must_use {} // ERROR cannot stand on a statement
}
