import package::common::color::display;

@group(0) @binding(0) var hdr: texture_2d<f32>;

// Shows a picture whose colours go past white.
@fragment
fn tonemap(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(display(textureLoad(hdr, vec2i(pixel.xy), 0).rgb), 1);
}
