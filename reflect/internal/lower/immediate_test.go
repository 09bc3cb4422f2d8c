package lower

import "testing"

func TestImmediates(t *testing.T) {
	expect(t, immediates,
		change{"var<immediate> k: f32; fn f(p: ptr<immediate, f32>) { let immediate = *p; _ = immediate; }",
			"@group(3) @binding(999) var<uniform> k: f32; fn f(p: ptr<uniform, f32>) { let immediate = *p; _ = immediate; }"},
		change{"var<immediate> k: f32; @group(3) @binding(999) var s: sampler;",
			"@group(3) @binding(997) var<uniform> k: f32; @group(3) @binding(999) var s: sampler;"},
	)
}
