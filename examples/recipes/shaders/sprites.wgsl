//wgslgen:group Sheet
@group(0) @binding(0) var<uniform> screen: vec2f; // its size in pixels
@group(0) @binding(1) var atlas: texture_2d<f32>;

//wgslgen:instance
struct Sprite {
    @location(0) pixel: vec2f, // its top left corner on the screen
    @location(1) texel: vec2f, // the same in the atlas
    @location(2) size: vec2f,
    @location(3) tint: vec4f,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) tint: vec4f,
}

@vertex
fn place(sprite: Sprite, @builtin(vertex_index) corner: u32) -> Corner {
    let offset = sprite.size * vec2f(vec2u(corner & 1, corner >> 1));
    let at = (sprite.pixel + offset) / screen;
    return Corner(vec4f(2 * at.x - 1, 1 - 2 * at.y, 0, 1), sprite.texel + offset, sprite.tint);
}

//wgslgen:pipeline quads topology=triangle-strip blend=premultiplied
@fragment
fn paint(in: Corner) -> @location(0) vec4f {
    return in.tint * textureLoad(atlas, vec2i(in.texel), 0);
}
