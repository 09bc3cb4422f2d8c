@group(0) @binding(0) var source: texture_2d<f32>;

// Brings each colour into the screen's range.
@fragment
fn tone_map(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = textureLoad(source, vec2i(pixel.xy), 0).rgb;
    return vec4f(color / (1 + color), 1);
}
