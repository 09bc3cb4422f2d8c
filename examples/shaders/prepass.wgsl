import package::common::{camera::camera, forward::seen};
import package::common::lighting::{Light, lamplight};
import package::common::mesh::Surface;

//wgslgen:dynamic
@group(2) @binding(0) var<uniform> lamp: Light;

// Adds one lamp's light. Only the nearest surface passes the depth test, so hidden ones add nothing.
//wgslgen:pipeline lamplit vertex=common/mesh.wgsl:vs fragment=lamplit cull=back depth-test=equal blend=add
@fragment
fn lamplit(surface: Surface) -> @location(0) vec4f {
    return vec4f(lamplight(seen(surface, camera.eye), lamp), 1);
}
