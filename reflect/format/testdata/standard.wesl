// Every construct, in the standard form.
import package::light::{Spot, sun::shine as glow};
import super::noise::*;
public import {a::b, c::d};
import package::{
    first,
    second::{
        third,
    },
};

@!wildcardable;
enable f16,
    subgroups;
diagnostic(off, derivative_uniformity);

//wgslgen:name Thing
struct Thing {
    @builtin(position) @invariant clip: vec4f, // lined up
    @location(0) uv: vec2<f32>,                // with this
    @if(fine && !coarse)
    @location(1)
    größe: array<vec3<f32>, 4>, // by code points
    last: u32                   //wgslgen:name Final
    // after the last member
};

struct Allman
{
    @if(!fine) x: f32
}

//wgslgen:dynamic
@group(0) @binding(0)
var<storage, read_write> things: array<Thing>;
alias Pair = array<vec2<f32>, (1 << 2) - 2>;
const_assert (1 < 2) && 2 > 1;
const table = array(
    vec2f(-1, -1),
    // between items
    vec2f(
        1 +
            2,
        3),
    /* first */ vec2f(1 /* x */, /* y */ 2),
);

/* A block comment
     keeps its lines. */
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u,
    p: ptr<function, i32>)
    -> @location(0) vec4f {
    var a: array<i32, 2> = array<i32, 2>(- -1, ~2 * *p);
    let q = & &a;
    *p = (-a[0] - -a[1]) & 1 .x;
    (*p)++;
    a[0]--;
    a[1] >>= a[0]--a[1] + --1;
    _ = package::light::shine(&a).xy;
    @if(fine) *p = 1;
    @elif(coarse) (*p) = 2;
    @else (*p) = 3;
    @if(fine) {
        discard;
    }
    let sum = a[0] +
        // within a statement
        a[1] +
        f(1,
            2);
    let terms = (
        a[0] +
        a[1]
    );
    if (a[0] < 1 &&
        a[1] > 2) {
        return (1) * -2;
    } else if !true ||
        false {
        // alone
    }
    // before else
    else
    {
        for (;;) {}
        for (var i = 0; i < 3; i++) { continue; }
        for (var i = 0;
            i < 3;
            i += 1) { ; }
    }
    loop { if true {
        break;
    }
        continuing {
            break if -a[0] >= 1;
        }
    }
    switch (a[0]) {
        case -1, 2: {}
        case 3,
            default {
            while true {}
        }
    }
}

fn long(
    a: i32, // one
    bc: i32 // two
) -> i32 {
    return a;
}
// the end
