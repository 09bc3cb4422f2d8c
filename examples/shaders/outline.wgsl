import package::common::{camera::camera, color::display, forward::seen};
import package::common::lighting::{skylight, sunlight};
import package::common::mesh::{Surface, Vertex, model, place};

// How far an outline stands out from its object.
const outline_width = 0.07;

// Draws an object, and writes the stencil reference where it shows.
//wgslgen:pipeline marked vertex=common/mesh.wgsl:vs fragment=marked cull=back stencil-pass=replace
@fragment
fn marked(surface: Surface) -> @location(0) vec4f {
    let spot = seen(surface, camera.eye);
    return vec4f(display(skylight(spot) + 0.6 * sunlight(spot, vec3f(0.48, 0.8, 0.36))), 1);
}

@vertex
fn swell(vertex: Vertex) -> @builtin(position) vec4f {
    return place(Vertex(vertex.position + outline_width * vertex.normal, vertex.normal), camera).clip;
}

// Draws a swollen object over everything but its own mark, mixed in by the blend constant.
//wgslgen:pipeline outline vertex=swell fragment=outline cull=back depth-test=always depth-write=off stencil-test=not-equal blend=constant
@fragment
fn outline() -> @location(0) vec4f {
    return vec4f(model.glow, 1);
}
