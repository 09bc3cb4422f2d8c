struct Camera { view: mat4x4f }
struct Model { transform: mat4x4f }
struct Material { color: vec4f }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(0) var<uniform> material: Material;
@group(2) @binding(0) var<uniform> model: Model; //wgslgen:dynamic

struct Vertex { @location(0) position: vec3f }

//wgslgen:instance
struct Instance {
    @location(1) x: vec4f,
    @location(2) y: vec4f,
    @location(3) z: vec4f,
    @location(4) w: vec4f,
}

//wgslgen:pipeline object vertex=vs_object fragment=fs_paint
//wgslgen:pipeline crowd vertex=vs_crowd fragment=fs_paint

@vertex
fn vs_object(v: Vertex) -> @builtin(position) vec4f {
    return camera.view * (model.transform * vec4f(v.position, 1));
}

@vertex
fn vs_crowd(v: Vertex, i: Instance) -> @builtin(position) vec4f {
    return camera.view * (mat4x4f(i.x, i.y, i.z, i.w) * vec4f(v.position, 1));
}

@fragment
fn fs_paint() -> @location(0) vec4f {
    return material.color;
}

// The same objects with values of 16 and of 1,024 bytes, and in a shadow pass.

struct Large { transform: mat4x4f, bones: array<mat4x4f, 15> }

@group(2) @binding(0) var<uniform> spot: vec4f; //wgslgen:dynamic
@group(2) @binding(0) var<uniform> large: Large; //wgslgen:dynamic

//wgslgen:pipeline sprite vertex=vs_sprite fragment=fs_paint
//wgslgen:pipeline skinned vertex=vs_skinned fragment=fs_paint
//wgslgen:pipeline caster vertex=vs_object

@vertex
fn vs_sprite(v: Vertex) -> @builtin(position) vec4f {
    return camera.view * (spot + vec4f(v.position * 0.02, 0));
}

@vertex
fn vs_skinned(v: Vertex) -> @builtin(position) vec4f {
    return camera.view * ((large.transform + large.bones[14]) * vec4f(v.position, 1));
}
