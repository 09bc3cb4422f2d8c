// Lit spheres, for the GPU's own time. Both stages read each object's values.

struct Ball {
    transform: mat4x4f,
    color: vec3f,
    roughness: f32,
    glow: vec3f,
    textured: u32,
}

struct Lamp { position: vec3f, color: vec3f }

@group(0) @binding(0) var<uniform> lamps: array<Lamp, 8>;
@group(0) @binding(1) var grain: texture_2d<f32>;
@group(0) @binding(2) var smooth_repeat: sampler;
@group(1) @binding(0) var<uniform> ball: Ball; //wgslgen:dynamic

struct Point { @location(0) position: vec3f, @location(1) uv: vec2f }

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@vertex
fn vs_lit(p: Point) -> Surface {
    let position = ball.transform * vec4f(p.position, 1);
    return Surface(vec4f(position.xy, 0.5 + position.z / 4, 1), position.xyz, (ball.transform * vec4f(p.position, 0)).xyz, p.uv);
}

@fragment
fn fs_lit(s: Surface) -> @location(0) vec4f {
    var albedo = ball.color;
    if ball.textured != 0 {
        albedo *= textureSample(grain, smooth_repeat, s.uv * 4).rgb;
    }
    let normal = normalize(s.normal);
    let spread = pow(ball.roughness, 4);
    var light = ball.glow;
    for (var i = 0; i < 8; i++) {
        let toward = lamps[i].position - s.position;
        let facing = max(dot(normal, normalize(toward)), 0);
        let halfway = max(dot(normal, normalize(normalize(toward) + vec3f(0, 0, -1))), 0);
        let peak = halfway * halfway * (spread - 1) + 1;
        light += (albedo + 0.04 * spread / (peak * peak)) * facing * lamps[i].color / dot(toward, toward);
    }
    return vec4f(light / (1 + light), 1);
}
