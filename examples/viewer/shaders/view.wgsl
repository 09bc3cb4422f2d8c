const CASCADES = 3;

// What a frame is seen from. The model is scaled to fit a ball of radius 1 about the origin.
struct View {
    // Depth is reversed: 1 on the near plane, and 0 at infinity.
    view_projection: mat4x4f,
    inverse: mat4x4f,
    // The last frame's view_projection, with this frame's jitter.
    before: mat4x4f,
    // The sun's projections, from the nearest cascade to the farthest.
    cascades: array<mat4x4f, CASCADES>,
    eye: vec3f,
    // How far a surface looks for others that shade it from the sky.
    occlusion_reach: f32,
    to_sun: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;

// Where a clip position falls on a texture.
fn clip_to_uv(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// The point in the world at some place and depth on the screen.
fn unproject(uv: vec2f, depth: f32) -> vec3f {
    let p = view.inverse * vec4f((uv - 0.5) * vec2f(2, -2), depth, 1);
    return p.xyz / p.w;
}
