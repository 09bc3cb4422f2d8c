import package::common::mesh::{Surface, model};

struct GBuffer {
    // The colour, and the gloss in alpha.
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
}

//wgslgen:pipeline solid vertex=common/mesh.wgsl:vs fragment=solid cull=back
@fragment
fn solid(surface: Surface) -> GBuffer {
    return GBuffer(vec4f(model.color, model.gloss), vec4f(surface.normal, 0));
}
