import package::common::{clock::{centred, clock}, color::hue};

//wgslgen:group ImageGroup
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var linear: sampler;

// Coloured dots whose sizes ripple out from the centre.
@fragment
fn dots(@location(0) uv: vec2f) -> @location(0) vec4f {
    let p = centred(uv) * 5;
    let centre = floor(p) + 0.5;
    let radius = 0.3 + 0.15 * sin(0.8 * length(centre) - 2 * clock.time);
    let inside = saturate((radius - distance(p, centre)) * 40);
    return vec4f(mix(vec3f(0.06, 0.07, 0.12), hue(0.05 * centre.x + 0.03 * centre.y), inside), 1);
}

// Blurs what lies right of a swaying line. The rest keeps what it held.
@fragment
fn blur(@location(0) uv: vec2f) -> @location(0) vec4f {
    let d = 2.5 / vec2f(textureDimensions(image));
    let sum = textureSample(image, linear, uv + d) + textureSample(image, linear, uv + vec2f(d.x, -d.y))
        + textureSample(image, linear, uv - d) + textureSample(image, linear, uv - vec2f(d.x, -d.y));
    if uv.x < 0.5 + 0.3 * sin(0.5 * clock.time) {
        discard;
    }
    return sum / 4;
}
