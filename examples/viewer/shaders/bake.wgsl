// Image-based light by the split sum: the sky as blurred by each roughness, and how much of it a surface reflects.

import package::lighting::visibility;
import package::sampling::{axes_around, spiral};
import package::sky::skylight;

//wgslgen:group Cube
@group(0) @binding(0) var faces: texture_storage_2d_array<rgba16float, write>;

//wgslgen:dynamic
@group(1) @binding(0) var<uniform> roughness: f32;

private const RAYS = 128;

fn texel_direction(texel: vec3u) -> vec3f {
    let p = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(faces)) * 2 - 1;
    var toward = array(
        vec3f(1, -p.y, -p.x), vec3f(-1, -p.y, p.x), vec3f(p.x, 1, p.y),
        vec3f(p.x, -1, -p.y), vec3f(p.x, -p.y, 1), vec3f(-p.x, -p.y, -1));
    return normalize(toward[texel.z]);
}

// The normal of the ith of RAYS facets, which are spread about z as GGX has them.
fn facet(i: i32, alpha: f32) -> vec3f {
    let share = (f32(i) + 0.5) / RAYS;
    return spiral(f32(i), (1 - share) / (1 + (alpha * alpha - 1) * share));
}

// Fills a cube with what a surface of some roughness reflects when it is seen head on.
// At a roughness of 1 the rays are weighted by their cosine alone, so that is also the diffuse light.
@compute @workgroup_size(8, 8)
fn blur_sky(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel.xy >= textureDimensions(faces)) {
        return;
    }
    let axes = axes_around(texel_direction(texel));
    var sum = vec4f();
    for (var i = 0; i < RAYS; i++) {
        let ray = reflect(vec3f(0, 0, -1), facet(i, roughness * roughness));
        sum += vec4f(skylight(axes * ray), 1) * saturate(ray.z);
    }
    textureStore(faces, texel.xy, texel.z, sum / sum.w);
}

// The scale and the bias that turn a reflectance head on into one for a cosine (across) and a roughness (down).
@fragment
fn reflectance(@location(0) uv: vec2f) -> @location(0) vec2f {
    let to_eye = vec3f(sqrt(1 - uv.x * uv.x), 0, uv.x);
    let alpha = uv.y * uv.y;
    var sum = vec2f();
    for (var i = 0; i < RAYS; i++) {
        let normal = facet(i, alpha);
        let rise = saturate(reflect(-to_eye, normal).z);
        let facing = saturate(dot(to_eye, normal));
        let fresnel = pow(1 - facing, 5);
        sum += vec2f(1 - fresnel, fresnel) * 4 * visibility(to_eye.z, rise, alpha) * rise * facing / normal.z;
    }
    return sum / RAYS;
}
