import package::common::{clock::clock, color::hue};

const spoke_count = 48;

struct Spoke {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: vec3f,
}

// Makes a thin triangle of each instance, from the centre to the rim.
//wgslgen:pipeline spokes vertex=spoke fragment=fill
@vertex
fn spoke(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Spoke {
    let turn = f32(instance) / spoke_count;
    let angle = 6.2831853 * (turn + 0.4 * f32(vertex) / spoke_count) + 0.05 * clock.time;
    let radius = array(0.1, 0.95, 0.8)[vertex];
    return Spoke(vec4f(radius * cos(angle) / clock.aspect, radius * sin(angle), 0, 1), hue(turn));
}

@fragment
fn fill(spoke: Spoke) -> @location(0) vec4f {
    return vec4f(spoke.color, 1);
}
