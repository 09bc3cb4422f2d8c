import package::sampling::PI;
import package::view::{CASCADES, clip_to_uv, view};

const SUN = vec3f(2.9, 2.65, 2.3);

//wgslgen:group Lighting
@group(3) @binding(0) var shadow_maps: texture_depth_2d_array;
@group(3) @binding(1) var nearer: sampler_comparison;
// Its mip levels go from a roughness of 0 to 1.
@group(3) @binding(2) var blurred_sky: texture_cube<f32>;
@group(3) @binding(3) var reflectance_table: texture_2d<f32>;
@group(3) @binding(4) var linear: sampler;
// How much of the sky each pixel's opaque surface sees.
@group(3) @binding(5) var openness: texture_2d<f32>;

// A point to be lit.
struct Spot {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    // Its reflectance when seen head on.
    specular: vec3f,
    roughness: f32,
}

// Smith's height-correlated term for GGX, over four times the two cosines.
fn visibility(to_eye: f32, to_light: f32, alpha: f32) -> f32 {
    let cosines = vec2f(to_eye, to_light);
    return 0.5 / max(dot(cosines.yx, sqrt(mix(cosines * cosines, vec2f(1), alpha * alpha))), 1e-5);
}

// glTF's BRDF under the sun.
fn from_sun(spot: Spot) -> vec3f {
    let halfway = normalize(spot.to_eye + view.to_sun);
    let rise = saturate(dot(spot.normal, view.to_sun));
    let alpha = max(spot.roughness * spot.roughness, 0.004);
    let peak = saturate(dot(spot.normal, halfway));
    let spread = alpha / (1 + peak * peak * (alpha * alpha - 1));
    let gloss = spread * spread * visibility(saturate(dot(spot.normal, spot.to_eye)), rise, alpha);
    let fresnel = mix(spot.specular, vec3f(1), pow(1 - saturate(dot(spot.to_eye, halfway)), 5));
    return mix(spot.diffuse, vec3f(gloss), fresnel) * SUN * rise / PI;
}

fn from_sky(spot: Spot) -> vec3f {
    let roughest = f32(textureNumLevels(blurred_sky) - 1);
    let table = textureSampleLevel(reflectance_table, linear, vec2f(dot(spot.normal, spot.to_eye), spot.roughness), 0).xy;
    // A rough surface reflects most from nearer its normal than a mirror does.
    let toward = mix(reflect(-spot.to_eye, spot.normal), spot.normal, spot.roughness * spot.roughness);
    let mirrored = textureSampleLevel(blurred_sky, linear, toward, spot.roughness * roughest).rgb;
    let scattered = textureSampleLevel(blurred_sky, linear, spot.normal, roughest).rgb;
    return mix(spot.diffuse * scattered, mirrored, spot.specular * table.x + table.y);
}

// How much of the sun reaches a point, by the nearest cascade that covers it.
fn sunshine(position: vec3f, normal: vec3f) -> f32 {
    let texel = 1 / f32(textureDimensions(shadow_maps).x);
    for (var i = 0; i < CASCADES; i++) {
        // Stepping two texels off the surface keeps it from shadowing itself.
        let width = 2 / length(transpose(view.cascades[i])[0].xyz);
        let clip = view.cascades[i] * vec4f(position + (2 * normal + view.to_sun) * texel * width, 1);
        if all(abs(clip.xy) < vec2f(1 - 4 * texel)) {
            var sum = 0.0;
            for (var tap = 0; tap < 4; tap++) {
                let uv = clip_to_uv(clip) + (vec2f(vec2i(tap % 2, tap / 2)) - 0.5) * texel;
                sum += textureSampleCompareLevel(shadow_maps, nearer, uv, i, min(clip.z, 1));
            }
            return sum / 4;
        }
    }
    return 1;
}
