// What a flat picture needs in order to move.
struct Clock {
    // Seconds since the first frame.
    time: f32,
    // Seconds since the last frame.
    step: f32,
    // The picture's width over its height.
    aspect: f32,
}

@group(0) @binding(0) var<uniform> clock: Clock;

// A place on the screen, from its centre, in half heights, with y up.
fn centred(uv: vec2f) -> vec2f {
    return (2 * uv - 1) * vec2f(clock.aspect, -1);
}
