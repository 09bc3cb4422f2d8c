package lower

import "testing"

func TestDefaultSampling(t *testing.T) {
	expect(t, defaultSampling,
		change{"struct V { @location(0) @interpolate(flat) a: u32, @location(1) @interpolate(linear) b: f32 }",
			"struct V { @location(0) @interpolate(flat, first) a: u32, @location(1) @interpolate(linear, center) b: f32 }"},
		change{"struct V { @location(0) @interpolate(flat, either) a: u32 } // @interpolate(flat)", ""},
	)
}

func TestInnerAlignment(t *testing.T) {
	expect(t, innerAlignment,
		change{"struct A { @align(32) x: f32 } struct B { y: f32, a: array<A, 2>, @align(64) b: A }",
			"struct A { @align(32) x: f32 } struct B { y: f32, @align(32) a: array<A, 2>, @align(64) b: A }"},
		change{"struct A { x: vec4f } struct B { y: f32, a: A }", ""},
	)
}
