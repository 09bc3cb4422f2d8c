@group(0) @binding(0) var current: texture_2d<f32>;
// Its alpha counts the frames in it.
@group(0) @binding(1) var history: texture_2d<f32>;
@group(0) @binding(2) var motion: texture_2d<f32>;
@group(0) @binding(3) var linear: sampler;

private const MOST_FRAMES = 8.0;

// Colours are averaged in a range of 0 to 1, so that one bright sample does not outweigh the rest.
fn compress(color: vec3f) -> vec3f {
    return color / (1 + color);
}

// Blends a jittered frame into the earlier ones, as far as they resemble its pixel's neighbours.
@fragment
fn taa(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(current));
    let now = textureLoad(current, vec2i(pixel.xy), 0).rgb;
    var low = now;
    var high = now;
    var moved = vec2f();
    for (var i = 0; i < 9; i++) {
        let texel = clamp(vec2i(pixel.xy) + vec2i(i % 3, i / 3) - 1, vec2i(), vec2i(size) - 1);
        let neighbour = textureLoad(current, texel, 0).rgb;
        low = min(low, neighbour);
        high = max(high, neighbour);
        // An edge follows its faster side.
        let step = textureLoad(motion, texel, 0).xy;
        moved = select(moved, step, dot(step, step) > dot(moved, moved));
    }
    let was = uv - moved;
    let before = textureSampleLevel(history, linear, was, 0);
    // Resampling blurs, so what moves keeps fewer frames.
    let most = mix(MOST_FRAMES, 3, saturate(length(moved * size)));
    let frames = select(1, min(before.a + 1, most), all(was == saturate(was)));
    let mean = mix(compress(clamp(before.rgb, low, high)), compress(now), 1 / frames);
    return vec4f(mean / max(1 - mean, vec3f(1e-4)), frames);
}
