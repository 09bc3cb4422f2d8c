@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(1) var<uniform> spare: f32;

//wgslgen:pipeline directed constant.ALPHA=1 constant.RED=1 feature.dark=true
@fragment
fn fs_main() -> @location(0) vec4f {
    return vec4f(constants::RED, gain * inks::green(), constants::BLUE, constants::ALPHA);
}
