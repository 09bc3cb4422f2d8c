@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var glare: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;

// Colours up to this bright are shown as they are.
const KNEE = 0.7;

// Adds the bloom. Past the knee, a colour bends towards white and keeps its hue.
@fragment
fn tone_map(@location(0) uv: vec2f) -> @location(0) vec4f {
    let color = textureSample(image, linear, uv).rgb + 0.3 * textureSample(glare, linear, uv).rgb;
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let shown = 1 - (1 - KNEE) * (1 - KNEE) / (peak + 1 - 2 * KNEE);
    return vec4f(mix(vec3f(shown), color * shown / peak, 1 / (1 + 0.15 * (peak - shown))), 1);
}
