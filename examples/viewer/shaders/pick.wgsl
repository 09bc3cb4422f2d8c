// The part that each pixel shows.
//wgslgen:group Highlight
@group(0) @binding(0) var id_map: texture_2d<u32>;

// Zero is no part.
//wgslgen:dynamic
@group(1) @binding(0) var<uniform> picked: u32;

fn id_at(pixel: vec2i) -> u32 {
    return textureLoad(id_map, clamp(pixel, vec2i(), vec2i(textureDimensions(id_map)) - 1), 0).r;
}

// Tints the picked part, and draws a line around it.
//wgslgen:pipeline highlight blend=alpha
@fragment
fn highlight(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var covered = 0.0;
    for (var i = 0; i < 9 && picked != 0; i++) {
        covered += f32(id_at(vec2i(pixel.xy) + 2 * (vec2i(i % 3, i / 3) - 1)) == picked) / 9;
    }
    return vec4f(1, 0.45, 0.05, max(0.12 * covered, 4 * covered * (1 - covered)));
}
