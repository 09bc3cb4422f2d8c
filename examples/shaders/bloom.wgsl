@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;

// The mean of four filtered samples, a texel of the source away from uv along each diagonal.
fn soften(uv: vec2f) -> vec4f {
    let d = 1 / vec2f(textureDimensions(source));
    return (textureSample(source, linear, uv + d) + textureSample(source, linear, uv + vec2f(d.x, -d.y))
        + textureSample(source, linear, uv - d) + textureSample(source, linear, uv - vec2f(d.x, -d.y))) / 4;
}

// Fills a mip level from the next larger one.
@fragment
fn shrink(@location(0) uv: vec2f) -> @location(0) vec4f {
    return soften(uv);
}

// Mixes a mip level into the next larger one.
//wgslgen:pipeline grow fragment=grow blend=alpha
@fragment
fn grow(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(soften(uv).rgb, 0.65);
}
