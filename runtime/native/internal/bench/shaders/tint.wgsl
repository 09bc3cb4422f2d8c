@group(0) @binding(0) var<uniform> tone: vec4f; //wgslgen:dynamic

@fragment
fn tint() -> @location(0) vec4f {
    return tone;
}
