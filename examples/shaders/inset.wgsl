import package::common::{clock::clock, color::hue};

struct Card {
    @builtin(position) clip: vec4f,
    // The place on the card, in squares of its pattern.
    @location(0) squares: vec2f,
    @location(1) @interpolate(flat) color: vec3f,
}

// Makes a quad of four indices. The first instance is the backdrop, and the others turn in a row.
//wgslgen:pipeline cards vertex=deal fragment=chequer topology=triangle-strip
@vertex
fn deal(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Card {
    let corner = 2 * vec2f(vec2u(vertex & 1, vertex >> 1)) - 1;
    if instance == 0 {
        return Card(vec4f(corner, 0, 1), corner * vec2f(30, 17), vec3f(0.2, 0.23, 0.34));
    }
    let i = f32(instance);
    let angle = 0.3 * clock.time + 0.35 * i;
    let turned = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner;
    let centre = vec2f(0.24 * i - 1.03, -0.2 + 0.8 * sin(0.63 * i));
    return Card(vec4f(centre + 0.19 * turned / vec2f(clock.aspect, 1), 0, 1), corner * 4, hue(0.4 + i / 7));
}

@fragment
fn chequer(card: Card) -> @location(0) vec4f {
    let square = vec2i(floor(card.squares));
    return vec4f(card.color * (1 - 0.2 * f32((square.x + square.y) & 1)), 1);
}
