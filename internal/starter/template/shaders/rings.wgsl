@group(0) @binding(0) var<uniform> seconds: f32;

// Draws moving rings that are brighter than a screen can show. Save an edit while the program runs, and it shows at once.
@fragment
fn rings(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(uv, 2 + 2 * sin(50 * length(uv - 0.5) - 3 * seconds), 1);
}
