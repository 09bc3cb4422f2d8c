@group(0) @binding(0) var<uniform> display: vec2f; // its size in pixels

//wgslgen:group Picture
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var filtered: sampler;

struct WidgetVertex {
    @location(0) pixel: vec2f,
    @location(1) uv: vec2f,
    //wgslgen:format unorm8x4
    @location(2) color: vec4f,
}

struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn place(v: WidgetVertex) -> Placed {
    let at = v.pixel / display;
    return Placed(vec4f(2 * at.x - 1, 1 - 2 * at.y, 0, 1), v.uv, v.color);
}

//wgslgen:pipeline widgets blend=alpha
@fragment
fn paint(in: Placed) -> @location(0) vec4f {
    return in.color * textureSample(picture, filtered, in.uv);
}
