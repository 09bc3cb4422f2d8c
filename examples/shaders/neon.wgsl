import package::common::{camera::camera, forward::seen};
import package::common::lighting::{Light, lamplight, skylight};
import package::common::mesh::{Surface, model};

@group(2) @binding(0) var<storage> lights: array<Light>;

//wgslgen:pipeline neon vertex=common/mesh.wgsl:vs fragment=neon cull=back
@fragment
fn neon(surface: Surface) -> @location(0) vec4f {
    let spot = seen(surface, camera.eye);
    var sum = model.glow + 0.25 * skylight(spot) / (1 + 0.03 * dot(spot.position, spot.position));
    for (var i = 0u; i < arrayLength(&lights); i++) {
        sum += lamplight(spot, lights[i]);
    }
    return vec4f(sum, 1);
}
