@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;

fn soften(uv: vec2f) -> vec3f {
    var sum = vec3f();
    for (var i = 0; i < 4; i++) {
        let corner = vec2f(vec2i(i % 2, i / 2)) * 2 - 1;
        sum += textureSampleLevel(source, linear, uv + corner / vec2f(textureDimensions(source)), 0).rgb;
    }
    return sum / 4;
}

// Keeps the light that is too bright for the screen, up to a limit that stops glints from flashing.
@fragment
fn excess(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(clamp(soften(uv) - 1, vec3f(0), vec3f(16)), 1);
}

// Fills a mip level from another. Going back up the chain, it is blended into what is there.
@fragment
fn spread(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(soften(uv), 0.7);
}
