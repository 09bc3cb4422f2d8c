import package::sampling::{axes_around, spiral};
import package::view::{clip_to_uv, unproject, view};

//wgslgen:group SSAO
@group(1) @binding(0) var depth: texture_depth_2d;
@group(1) @binding(1) var normal: texture_2d<f32>;
@group(1) @binding(2) var noisy: texture_2d<f32>;

private const PROBES = 10;

// The nearest texel that the depth target has.
fn inside(texel: vec2i) -> vec2i {
    return clamp(texel, vec2i(), vec2i(textureDimensions(depth)) - 1);
}

// The point that a texel shows. The sky is very far away.
fn point_at(texel: vec2i) -> vec3f {
    return unproject((vec2f(texel) + 0.5) / vec2f(textureDimensions(depth)), max(textureLoad(depth, texel, 0), 1e-5));
}

// How much of the sky a pixel sees. Each pixel of a 4 × 4 tile probes in other directions.
@fragment
fn ssao(@builtin(position) pixel: vec4f) -> @location(0) f32 {
    let texel = vec2i(pixel.xy);
    if textureLoad(depth, texel, 0) == 0 {
        return 1;
    }
    let here = point_at(texel);
    let up = normalize(textureLoad(normal, texel, 0).xyz - 0.4999);
    let axes = axes_around(up);
    let turn = f32(texel.x % 4 + texel.y % 4 * 4);
    var blocked = 0.0;
    for (var i = 0; i < PROBES; i++) {
        let n = f32(i) * 16 + turn;
        let probe = here + axes * spiral(n, fract(n * 0.7549)) * view.occlusion_reach * (n + 16) / (16 * PROBES + 16);
        let uv = clip_to_uv(view.view_projection * vec4f(probe, 1));
        // What the eye sees there blocks the sky if it is near, and above this surface.
        let away = point_at(inside(vec2i(uv * vec2f(textureDimensions(depth))))) - here;
        let near = 1 - smoothstep(1, 2, length(away) / view.occlusion_reach);
        blocked += near * smoothstep(0.1, 0.6, dot(away, up) / (length(away) + 1e-5));
    }
    return 1 - blocked / PROBES;
}

// Averages a tile, but not across a jump in depth.
@fragment
fn denoise(@builtin(position) pixel: vec4f) -> @location(0) f32 {
    let here = textureLoad(depth, vec2i(pixel.xy), 0);
    var sum = vec2f();
    for (var i = 0; i < 16; i++) {
        let texel = inside(vec2i(pixel.xy) + vec2i(i % 4, i / 4) - 2);
        sum += vec2f(textureLoad(noisy, texel, 0).r, 1) * f32(abs(textureLoad(depth, texel, 0) - here) <= 0.03 * here);
    }
    return sum.x / sum.y;
}
