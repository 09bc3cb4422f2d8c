// What a material's alpha means.
const OPAQUE = 0u;
const MASK = 1u;
const BLEND = 2u;

override alpha_mode = OPAQUE;
override normal_mapped = false;
override unlit = false;

// How a map's coordinates follow from a vertex's two sets of them.
struct Mapping {
    u: vec4f,
    v: vec4f,
    offset: vec2f,
}

struct Factors {
    base_color: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    base_color_at: Mapping,
    metallic_roughness_at: Mapping,
    normal_at: Mapping,
    occlusion_at: Mapping,
    emissive_at: Mapping,
}

//wgslgen:group Material
@group(2) @binding(0) var<uniform> factors: Factors;
@group(2) @binding(1) var base_color_map: texture_2d<f32>;
@group(2) @binding(2) var base_color_sampler: sampler;
@group(2) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(2) @binding(4) var metallic_roughness_sampler: sampler;
@group(2) @binding(5) var normal_map: texture_2d<f32>;
@group(2) @binding(6) var normal_sampler: sampler;
@group(2) @binding(7) var occlusion_map: texture_2d<f32>;
@group(2) @binding(8) var occlusion_sampler: sampler;
@group(2) @binding(9) var emissive_map: texture_2d<f32>;
@group(2) @binding(10) var emissive_sampler: sampler;

fn mapped(at: Mapping, uv: vec4f) -> vec2f {
    return vec2f(dot(at.u, uv), dot(at.v, uv)) + at.offset;
}

fn base_color(uv: vec4f) -> vec4f {
    return factors.base_color * textureSample(base_color_map, base_color_sampler, mapped(factors.base_color_at, uv));
}

fn metallic_roughness(uv: vec4f) -> vec2f {
    let texel = textureSample(metallic_roughness_map, metallic_roughness_sampler, mapped(factors.metallic_roughness_at, uv));
    return saturate(vec2f(factors.metallic, factors.roughness) * texel.bg);
}

fn occlusion(uv: vec4f) -> f32 {
    return mix(1, textureSample(occlusion_map, occlusion_sampler, mapped(factors.occlusion_at, uv)).r, factors.occlusion_strength);
}

fn emissive(uv: vec4f) -> vec3f {
    return factors.emissive * textureSample(emissive_map, emissive_sampler, mapped(factors.emissive_at, uv)).rgb;
}

// Tilts a normal by the normal map. With no tangent, the map's axes come from its neighbouring pixels.
fn bumped(normal: vec3f, tangent: vec4f, position: vec3f, uv: vec4f) -> vec3f {
    let at = mapped(factors.normal_at, uv);
    let tilt = textureSample(normal_map, normal_sampler, at).xyz * 2 - 1;
    let area = determinant(mat2x2f(dpdx(at), dpdy(at)));
    var along = (dpdx(position) * dpdy(at).y - dpdy(position) * dpdx(at).y) * sign(area);
    let up = (dpdx(position) * dpdy(at).x - dpdy(position) * dpdx(at).x) * sign(area);
    var hand = sign(dot(cross(normal, along), up));
    if tangent.w != 0 {
        along = tangent.xyz;
        hand = sign(tangent.w);
    }
    let side = cross(normal, along);
    if dot(side, side) < 1e-30 {
        return normal;
    }
    let y = normalize(side);
    return normalize((cross(y, normal) * tilt.x + y * hand * tilt.y) * factors.normal_scale + normal * tilt.z);
}
