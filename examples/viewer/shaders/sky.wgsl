import package::view::{unproject, view};

const ZENITH = vec3f(0.16, 0.28, 0.58);
const HORIZON = vec3f(0.72, 0.74, 0.78);
const GROUND = vec3f(0.05, 0.055, 0.07);

// The light from a direction, without the sun's.
fn skylight(direction: vec3f) -> vec3f {
    let above = mix(HORIZON, ZENITH, sqrt(saturate(direction.y)));
    return mix(GROUND, above, smoothstep(-0.3, 0.1, direction.y));
}

@fragment
fn sky(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(skylight(normalize(unproject(uv, 0.001) - view.eye)), 1);
}
