@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(1) var<uniform> spare: f32;

//wgslgen:features pale

//wgslgen:pipeline directed constant.ALPHA=1 constant.RED=1 feature.dark=true
@fragment
fn fs_main() -> @location(0) vec4f {
    @if(pale) return vec4f(1);
    @else return vec4f(constants::RED, gain * inks::green(), constants::BLUE, constants::ALPHA);
}
