import super::camera::{Camera, camera};

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

// Where an object stands, and what it is made of.
struct Model {
    // A rotation and a translation.
    transform: mat4x4f,
    color: vec3f,
    // From 0 for chalk to 1 for polish.
    gloss: f32,
    // The light that it gives off.
    glow: vec3f,
}

//wgslgen:dynamic
@group(1) @binding(0) var<uniform> model: Model;

// A point on an object. Shading each sample smooths highlights and shadows as well as edges.
struct Surface {
    // Invariant, so that two pipelines agree on its depth to the last bit.
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(perspective, sample) position: vec3f,
    @location(1) @interpolate(perspective, sample) normal: vec3f,
}

fn place(vertex: Vertex, view: Camera) -> Surface {
    let position = model.transform * vec4f(vertex.position, 1);
    let normal = model.transform * vec4f(vertex.normal, 0);
    return Surface(view.view_projection * position, position.xyz, normal.xyz);
}

// Alone, it writes only depth.
//wgslgen:pipeline depth_only vertex=vs cull=back
@vertex
fn vs(vertex: Vertex) -> Surface {
    return place(vertex, camera);
}
