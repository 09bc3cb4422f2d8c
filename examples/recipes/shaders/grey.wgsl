@group(0) @binding(0) var photo: texture_2d<f32>;

@fragment
fn grey(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = textureLoad(photo, vec2i(pixel.xy), 0);
    return vec4f(vec3f(dot(color.rgb, vec3f(0.2126, 0.7152, 0.0722))), color.a);
}
