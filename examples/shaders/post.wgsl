import package::common::color::display;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var glare: texture_2d<f32>;

// The source, some texels away from uv.
fn beside(uv: vec2f, texels: vec2f) -> vec3f {
    return textureSample(source, linear, uv + texels / vec2f(textureDimensions(source))).rgb;
}

// Keeps what is brighter than white, in the mean of four by four pixels.
@fragment
fn threshold(@location(0) uv: vec2f) -> @location(0) vec4f {
    let sum = beside(uv, vec2f(-1, -1)) + beside(uv, vec2f(1, -1)) + beside(uv, vec2f(-1, 1)) + beside(uv, vec2f(1, 1));
    return vec4f(max(sum / 4 - 1, vec3f(0)), 1);
}

fn gaussian(uv: vec2f, direction: vec2f) -> vec4f {
    const sigma = 5.0;
    var sum = vec4f(0);
    for (var i = -3 * sigma; i <= 3 * sigma; i += 1) {
        sum += vec4f(beside(uv, i * direction), 1) * exp(-i * i / (2 * sigma * sigma));
    }
    return sum / sum.a;
}

@fragment
fn blur_across(@location(0) uv: vec2f) -> @location(0) vec4f {
    return gaussian(uv, vec2f(1, 0));
}

@fragment
fn blur_down(@location(0) uv: vec2f) -> @location(0) vec4f {
    return gaussian(uv, vec2f(0, 1));
}

// Adds the glare to the source, and tone maps the sum.
@fragment
fn develop(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(display(beside(uv, vec2f(0)) + 0.5 * textureSample(glare, linear, uv).rgb), 1);
}
