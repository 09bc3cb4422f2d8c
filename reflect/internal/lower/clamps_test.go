package lower

import "testing"

func TestClampedBias(t *testing.T) {
	const head = "fn f(t: texture_2d<f32>, s: sampler, b: f32) { _ = textureSampleBias(t, s, vec2(b), "
	expectNative(t, clampedBias,
		change{head + "-2); }", ""},
		change{head + "b, vec2(1)); }", head + "bias_(b), vec2(1)); } fn bias_(x: f32) -> f32 { return clamp(x, -16, 15.99); }"},
	)
}
