import package::common::camera::{camera, unproject};
import package::common::color::display;
import package::common::lighting::{Light, Spot, lamplight, skylight};

@group(1) @binding(0) var albedo: texture_multisampled_2d<f32>;
@group(1) @binding(1) var normal: texture_multisampled_2d<f32>;
@group(1) @binding(2) var depth: texture_depth_multisampled_2d;
@group(1) @binding(3) var<storage> lights: array<Light>;

// The halo of a light in the haze between a spot and the eye.
fn halo(spot: Spot, light: Light) -> vec3f {
    let to_light = light.position - spot.position;
    let miss = to_light - spot.to_eye * max(dot(to_light, spot.to_eye), 0);
    let near = 1 / (dot(miss, miss) + 0.001);
    return near * (0.0007 * light.color + 0.000006 * near * (light.color + 0.3));
}

fn shade(pixel: vec2i, sample: i32) -> vec3f {
    // Where WebGPU puts the four samples of a pixel.
    let samples = array(vec2f(0.375, 0.125), vec2f(0.875, 0.375), vec2f(0.125, 0.625), vec2f(0.625, 0.875));
    let uv = (vec2f(pixel) + samples[sample]) / vec2f(textureDimensions(depth));
    let position = unproject(uv, textureLoad(depth, pixel, sample));
    let material = textureLoad(albedo, pixel, sample);
    // Where nothing was drawn, the material is black and the normal is zero.
    let facing = normalize(textureLoad(normal, pixel, sample).xyz + vec3f(0, 1e-6, 0));
    let spot = Spot(position, facing, normalize(camera.eye - position), material.rgb, material.a);

    var sum = skylight(spot) * 0.2 / (1 + 0.02 * dot(position, position));
    for (var i = 0u; i < arrayLength(&lights); i++) {
        sum += lamplight(spot, lights[i]) + halo(spot, lights[i]);
    }
    return sum;
}

// Lights each sample of the G-buffer, and averages them.
@fragment
fn lighting(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec3f(0);
    for (var sample = 0; sample < 4; sample++) {
        sum += display(shade(vec2i(pixel.xy), sample));
    }
    return vec4f(sum / 4, 1);
}
