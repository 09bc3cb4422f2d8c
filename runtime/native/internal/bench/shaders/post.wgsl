override seed: f32 = 0;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var<uniform> shift: vec4f;

@fragment
fn fs_start(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return fract(at / 16 + shift);
}

@fragment
fn fs_stir(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return fract(textureLoad(source, vec2u(at.yx), 0).gbra + shift + seed);
}
