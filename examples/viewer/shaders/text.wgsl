// The glyphs of a font, each under the last.
@group(0) @binding(0) var font: texture_2d<f32>;

// How a pixel of the font maps to clip space.
//wgslgen:dynamic
@group(1) @binding(0) var<uniform> pixel_size: vec2f;

// A rectangle of the font, and where it goes.
//wgslgen:instance
struct Glyph {
    @location(0) corner: vec2f,
    @location(1) size: vec2f,
    @location(2) texel: vec2f,
    @location(3) ink: vec4f,
}

struct Letter {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) ink: vec4f,
}

@vertex
fn vs_text(@builtin(vertex_index) i: u32, glyph: Glyph) -> Letter {
    let offset = vec2f(vec2u(i % 2, i / 2)) * glyph.size;
    return Letter(vec4f(((glyph.corner + offset) * pixel_size - 1) * vec2f(1, -1), 0, 1), glyph.texel + offset, glyph.ink);
}

// A glyph whose texel is negative is a solid block.
//wgslgen:pipeline text topology=triangle-strip blend=alpha
@fragment
fn fs_text(letter: Letter) -> @location(0) vec4f {
    let coverage = select(textureLoad(font, vec2u(letter.texel), 0).r, 1, letter.texel.x < 0);
    return vec4f(letter.ink.rgb, letter.ink.a * coverage);
}
