@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var motion: texture_2d<f32>; // how many pixels each point has moved since the last frame
@group(0) @binding(2) var history: texture_2d<f32>;
@group(0) @binding(3) var filtered: sampler;

@fragment
fn resolve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2i(pixel.xy);
    let size = vec2i(textureDimensions(color));
    let now = textureLoad(color, at, 0).rgb;

    // A past colour that is unlike all the neighbours belongs to something that has moved away.
    var low = now;
    var high = now;
    for (var i = 0; i < 9; i++) {
        let near = textureLoad(color, clamp(at + vec2i(i % 3, i / 3) - 1, vec2i(), size - 1), 0).rgb;
        low = min(low, near);
        high = max(high, near);
    }

    let was = (pixel.xy - textureLoad(motion, at, 0).xy) / vec2f(size);
    let past = textureSampleLevel(history, filtered, was, 0);
    let known = past.a * f32(all(was == saturate(was))); // alpha is 0 in the first frame, and after a resize
    return vec4f(mix(now, clamp(past.rgb, low, high), 0.9 * known), 1);
}
