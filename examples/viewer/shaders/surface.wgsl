// The three ways to draw a part: into a shadow map, into the pre-pass, and in colour.

import package::lighting::{Spot, from_sky, from_sun, openness, sunshine};
import package::material::*;
import package::mesh::{Instance, Vertex, placement};
import package::view::{clip_to_uv, view};

//wgslgen:dynamic
@group(3) @binding(0) var<uniform> cascade: u32;

struct Surface {
    // Invariant, so that the pre-pass and the colour pass agree on its depth to the last bit.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) position_before: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) uv: vec4f,
    @location(5) color: vec4f,
    @location(6) @interpolate(flat) id: u32,
}

fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

fn place(vertex: Vertex, instance: Instance, view_projection: mat4x4f) -> Surface {
    let joint = placement(vertex, instance);
    let position = joint.now * vec4f(vertex.position, 1);
    let m = mat3x3f(joint.now[0].xyz, joint.now[1].xyz, joint.now[2].xyz);
    // The cofactors keep a normal upright under any scale.
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let hand = select(1.0, -1.0, determinant(m) < 0);
    return Surface(
        view_projection * position, position.xyz, (joint.before * vec4f(vertex.position, 1)).xyz,
        unit(cofactors * vertex.normal) * hand, vec4f(unit(m * vertex.tangent.xyz), vertex.tangent.w * hand),
        vec4f(vertex.uv0, vertex.uv1), vertex.color, instance.id);
}

@vertex
fn seen(vertex: Vertex, instance: Instance) -> Surface {
    return place(vertex, instance, view.view_projection);
}

@vertex
fn sunlit(vertex: Vertex, instance: Instance) -> Surface {
    return place(vertex, instance, view.cascades[cascade]);
}

// Leaves holes where a material that is not opaque has too little alpha.
fn cut_out(surface: Surface, cutoff: f32) {
    if alpha_mode != OPAQUE {
        if base_color(surface.uv).a * surface.color.a < cutoff {
            discard;
        }
    }
}

//wgslgen:pipeline caster vertex=sunlit
@fragment
fn caster(surface: Surface) {
    cut_out(surface, select(factors.alpha_cutoff, 0.5, alpha_mode == BLEND));
}

struct Geometry {
    @location(0) normal: vec4f,
    // How far the point has moved on the screen since the last frame.
    @location(1) motion: vec2f,
}

//wgslgen:pipeline prepass vertex=seen depth-test=greater
@fragment
fn prepass(surface: Surface, @builtin(front_facing) front: bool) -> Geometry {
    cut_out(surface, factors.alpha_cutoff);
    let now = clip_to_uv(view.view_projection * vec4f(surface.position, 1));
    let before = clip_to_uv(view.before * vec4f(surface.position_before, 1));
    return Geometry(vec4f(unit(surface.normal) * select(-0.5, 0.5, front) + 0.5, 1), now - before);
}

struct Shaded {
    @location(0) color: vec4f,
    @location(1) id: u32,
}

// After the pre-pass, only the nearest opaque surface passes the depth test.
//wgslgen:pipeline pbr vertex=seen depth-test=greater-equal
@fragment
fn pbr(surface: Surface, @builtin(front_facing) front: bool) -> Shaded {
    cut_out(surface, select(factors.alpha_cutoff, 0.002, alpha_mode == BLEND));
    let base = base_color(surface.uv) * surface.color;
    let alpha = select(1, saturate(base.a), alpha_mode == BLEND);
    if unlit {
        return Shaded(vec4f(base.rgb + emissive(surface.uv), alpha), surface.id);
    }

    let side = select(-1.0, 1.0, front);
    var normal = unit(surface.normal);
    let sun = sunshine(surface.position, normal * side);
    if normal_mapped {
        normal = bumped(normal, surface.tangent, surface.position, surface.uv);
    }
    let metal = metallic_roughness(surface.uv);
    let spot = Spot(normal * side, normalize(view.eye - surface.position), base.rgb * (1 - metal.x), mix(vec3f(0.04), base.rgb, metal.x), metal.y);
    let open = select(textureLoad(openness, vec2u(surface.clip.xy), 0).r, 1, alpha_mode == BLEND);
    let light = from_sun(spot) * sun + from_sky(spot) * min(open, occlusion(surface.uv)) + emissive(surface.uv);
    // The limit keeps a glint within what a half float holds.
    return Shaded(vec4f(clamp(light, vec3f(0), vec3f(1000)), alpha), surface.id);
}
