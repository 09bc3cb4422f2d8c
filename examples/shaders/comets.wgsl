import package::common::{clock::{centred, clock}, color::hue};

// The picture of the last frame.
@group(1) @binding(0) var before: texture_2d<f32>;

const comet_count = 7;

fn comet(turn: f32, time: f32) -> vec2f {
    let phase = 6.2831853 * turn;
    return vec2f(0.8 * clock.aspect * sin(0.9 * time + phase), 0.75 * sin(1.7 * time + 3 * phase));
}

// Fades the last frame, and draws the stretch that each comet has flown since.
@fragment
fn comets(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    const fading = 3.5;
    var light = textureLoad(before, vec2i(pixel.xy), 0).rgb * exp(-fading * clock.step);
    for (var i = 0.0; i < comet_count; i += 1) {
        let head = comet(i / comet_count, clock.time);
        let tail = comet(i / comet_count, clock.time - clock.step) - head;
        let p = centred(uv) - head;
        let along = saturate(dot(p, tail) / (dot(tail, tail) + 1e-9));
        let inside = saturate(1 - distance(p, along * tail) / 0.03);
        let color = hue(i / comet_count);
        light = max(light, 24 * color * color * color * inside * inside * exp(-fading * along * clock.step));
    }
    return vec4f(light, 1);
}
