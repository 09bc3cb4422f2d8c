import package::common::{camera::Camera, color::display, forward::seen};
import package::common::lighting::{skylight, sunlight};
import package::common::mesh::{Surface, Vertex, place};

struct Cameras {
    viewer: Camera,
    // It looks at the origin.
    sun: Camera,
}

@group(0) @binding(0) var<uniform> cameras: Cameras;

//wgslgen:group ShadowGroup
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var nearer: sampler_comparison;

//wgslgen:pipeline caster vertex=from_sun cull=back depth-bias-slope=2
@vertex
fn from_sun(vertex: Vertex) -> @builtin(position) vec4f {
    return place(vertex, cameras.sun).clip;
}

@vertex
fn from_viewer(vertex: Vertex) -> Surface {
    return place(vertex, cameras.viewer);
}

// How much of the sun reaches a point: the mean of nine filtered comparisons.
fn sunshine(position: vec3f) -> f32 {
    let p = cameras.sun.view_projection * vec4f(position, 1);
    let uv = p.xy * vec2f(0.5, -0.5) + 0.5;
    var sum = 0.0;
    for (var i = 0; i < 9; i++) {
        let offset = vec2f(vec2i(i % 3, i / 3) - 1) / vec2f(textureDimensions(shadow_map));
        sum += textureSampleCompareLevel(shadow_map, nearer, uv + offset, min(p.z, 1));
    }
    return sum / 9;
}

//wgslgen:pipeline receiver vertex=from_viewer fragment=receiver cull=back
@fragment
fn receiver(surface: Surface) -> @location(0) vec4f {
    let spot = seen(surface, cameras.viewer.eye);
    let sun = sunlight(spot, normalize(cameras.sun.eye)) * sunshine(spot.position + 0.02 * spot.normal);
    return vec4f(display(skylight(spot) + sun), 1);
}
