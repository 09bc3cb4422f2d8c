@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var<uniform> shift: vec4f;

@fragment
fn start() -> @location(0) vec4f {
    return shift;
}

@fragment
fn stir(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureLoad(source, vec2u(at.xy), 0).gbra + shift;
}
