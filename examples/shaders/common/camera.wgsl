// A point of view.
struct Camera {
    // From the world to clip space.
    view_projection: mat4x4f,
    // From clip space back to the world.
    inverse: mat4x4f,
    eye: vec3f,
    // The picture's width over its height.
    aspect: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;

// The point in the world that lies at some depth behind a place on the screen.
fn unproject(uv: vec2f, depth: f32) -> vec3f {
    let p = camera.inverse * vec4f(2 * uv.x - 1, 1 - 2 * uv.y, depth, 1);
    return p.xyz / p.w;
}
