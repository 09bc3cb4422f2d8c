@group(0) @binding(0) var picture: texture_2d<f32>;

// Shows a picture as it is.
@fragment
fn show(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(picture, vec2i(pixel.xy), 0);
}
