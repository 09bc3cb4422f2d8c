@group(0) @binding(0) var<uniform> camera: mat4x4f;
@group(1) @binding(0) var<uniform> color: vec4f;
@group(2) @binding(0) var<uniform> model: mat4x4f; //wgslgen:dynamic

struct Corner {
    @location(0) position: vec3f,
}

@vertex
fn vs_object(corner: Corner) -> @builtin(position) vec4f {
    return camera * model * vec4f(corner.position, 1);
}

@fragment
fn fs_object() -> @location(0) vec4f {
    return color;
}
