import package::common::{camera::Camera, clock::clock};

struct Star {
    color: vec3f,
    size: f32,
    // The long radius of its orbit.
    radius: f32,
    // How far round its orbit it is.
    angle: f32,
    height: f32,
}

// A star that is in view, in clip space.
//wgslgen:instance
struct Sprite {
    @location(0) centre: vec2f,
    @location(1) extent: vec2f,
    @location(2) color: vec4f,
}

// The arguments of an indirect draw.
struct SpriteCount {
    vertices: u32,
    instances: atomic<u32>,
    first_vertex: u32,
    first_instance: u32,
}

//wgslgen:group GalaxyGroup
@group(1) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(1) var<storage, read_write> stars: array<Star>;
@group(1) @binding(2) var<storage, read_write> sprites: array<Sprite>;
@group(1) @binding(3) var<storage, read_write> count: SpriteCount;

// Moves each star along an ellipse, and lists it if it is in view. Wider ellipses are turned further, which makes the arms.
@compute @workgroup_size(64)
fn orbit(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&stars) {
        return;
    }
    if id.x == 0 {
        count.vertices = 4;
    }
    var star = stars[id.x];
    star.angle = (star.angle + 0.5 * clock.step / (0.5 + star.radius)) % 6.2831853;
    stars[id.x].angle = star.angle;

    let turn = 1.15 * star.radius + 5 * star.height;
    let p = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * vec2f(cos(star.angle), 0.7 * sin(star.angle)) * star.radius;
    let clip = camera.view_projection * vec4f(p.x, star.height, p.y, 1);
    let extent = star.size / vec2f(camera.aspect, 1);
    if clip.z > 0 && all(abs(clip.xy) < clip.w + extent) {
        sprites[atomicAdd(&count.instances, 1)] = Sprite(clip.xy / clip.w, extent / clip.w, vec4f(star.color, 0));
    }
}

struct Spark {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

//wgslgen:pipeline sparks vertex=spread fragment=shine topology=triangle-strip blend=add
@vertex
fn spread(@builtin(vertex_index) vertex: u32, sprite: Sprite) -> Spark {
    let corner = 2 * vec2f(vec2u(vertex & 1, vertex >> 1)) - 1;
    return Spark(vec4f(sprite.centre + corner * sprite.extent, 0, 1), corner, sprite.color);
}

@fragment
fn shine(spark: Spark) -> @location(0) vec4f {
    let fade = saturate(1 - dot(spark.corner, spark.corner));
    return spark.color * fade * fade;
}
