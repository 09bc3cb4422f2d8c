//wgslgen:instance
struct Ball {
    @location(1) center: vec3f,
    @location(2) radius: f32,
}

// The arguments of an indexed indirect draw.
struct Tally { indices: u32, instances: atomic<u32>, rest: array<u32, 3> }

//wgslgen:group Cull
@group(0) @binding(0) var<uniform> planes: array<vec4f, 6>; // with unit normals that point into the frustum
@group(0) @binding(1) var<uniform> indices: u32;            // how many the mesh has
@group(0) @binding(2) var<storage> balls: array<Ball>;
@group(0) @binding(3) var<storage, read_write> visible: array<Ball>;
@group(0) @binding(4) var<storage, read_write> tally: Tally;

@compute @workgroup_size(64)
fn cull(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0 {
        tally.indices = indices;
    }
    if id.x >= arrayLength(&balls) {
        return;
    }
    let ball = balls[id.x];
    for (var i = 0; i < 6; i++) {
        if dot(planes[i], vec4f(ball.center, 1)) < -ball.radius {
            return;
        }
    }
    visible[atomicAdd(&tally.instances, 1)] = ball;
}

//wgslgen:group Camera
@group(0) @binding(0) var<uniform> view_projection: mat4x4f;

struct Point { @location(0) position: vec3f }

@vertex
fn place(point: Point, ball: Ball) -> @builtin(position) vec4f {
    return view_projection * vec4f(ball.center + ball.radius * point.position, 1);
}

@fragment
fn white() -> @location(0) vec4f { return vec4f(1); }
