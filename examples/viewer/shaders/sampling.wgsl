private const GOLDEN = 0.618034;
const PI = 3.14159265;

// Axes whose third is z.
fn axes_around(z: vec3f) -> mat3x3f {
    let x = normalize(cross(select(vec3f(0, 1, 0), vec3f(1, 0, 0), abs(z.y) > 0.9), z));
    return mat3x3f(x, cross(z, x), z);
}

// The ith of many directions that wind about z, at an angle from it with some squared cosine.
fn spiral(i: f32, cos_squared: f32) -> vec3f {
    let angle = 2 * PI * fract(i * GOLDEN);
    return vec3f(vec2f(cos(angle), sin(angle)) * sqrt(saturate(1 - cos_squared)), sqrt(cos_squared));
}
