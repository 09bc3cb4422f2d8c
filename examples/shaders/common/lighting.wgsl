// What lighting needs to know of a point.
struct Spot {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    albedo: vec3f,
    gloss: f32,
}

// A point light.
struct Light {
    position: vec3f,
    // The distance at which it has faded to nothing.
    range: f32,
    color: vec3f,
}

// The share of the light from one direction that reaches the eye, after Blinn and Phong.
fn reflected(spot: Spot, to_light: vec3f) -> vec3f {
    let half = normalize(spot.to_eye + to_light);
    let tightness = exp2(1 + 7 * spot.gloss);
    let highlight = pow(max(dot(spot.normal, half), 1e-6), tightness) * tightness * 0.02 * spot.gloss;
    return (spot.albedo + highlight) * max(dot(spot.normal, to_light), 0);
}

fn lamplight(spot: Spot, light: Light) -> vec3f {
    let to_light = light.position - spot.position;
    let squared = dot(to_light, to_light);
    let fade = saturate(1 - squared / (light.range * light.range));
    return light.color * reflected(spot, normalize(to_light)) * fade * fade / (squared + 0.25);
}

// Blue from the sky above, and a warm bounce from the ground.
fn skylight(spot: Spot) -> vec3f {
    return spot.albedo * mix(vec3f(0.20, 0.13, 0.10), vec3f(0.16, 0.22, 0.36), 0.5 + 0.5 * spot.normal.y);
}

fn sunlight(spot: Spot, to_sun: vec3f) -> vec3f {
    return vec3f(1.5, 1.15, 0.75) * reflected(spot, to_sun);
}
