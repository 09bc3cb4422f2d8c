struct Selection {
    // The pixel that was clicked.
    pixel: vec2u,
    // The part that it showed, or zero.
    id: u32,
}

@group(0) @binding(0) var ids: texture_2d<u32>;
@group(0) @binding(1) var<storage, read_write> selection: Selection;
@group(0) @binding(2) var<uniform> selected: Selection;

fn id_at(pixel: vec2i) -> u32 {
    return textureLoad(ids, clamp(pixel, vec2i(), vec2i(textureDimensions(ids)) - 1), 0).r;
}

@compute @workgroup_size(1)
fn pick() {
    selection.id = id_at(vec2i(selection.pixel));
}

// Tints the selected part, and draws a line around it.
//wgslgen:pipeline highlight blend=alpha
@fragment
fn highlight(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var covered = 0.0;
    for (var i = 0; i < 9 && selected.id != 0; i++) {
        covered += f32(id_at(vec2i(pixel.xy) + 2 * (vec2i(i % 3, i / 3) - 1)) == selected.id) / 9;
    }
    return vec4f(1, 0.45, 0.05, max(0.12 * covered, 4 * covered * (1 - covered)));
}
