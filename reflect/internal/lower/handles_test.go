package lower

import "testing"

func TestHandleLets(t *testing.T) {
	const texture = "@group(0) @binding(0) var t: texture_2d<f32>; "
	expect(t, handleLets,
		change{texture + "fn f() { let a = t; let b: texture_2d<f32> = (a); let t = 1; _ = textureDimensions(b, t); }",
			texture + "fn f() { _ = t; _ = (t); let t_ = 1; _ = textureDimensions(t, t_); }"},
		change{"fn f(s: sampler) { let a = s; { let s = 1; _ = a; } }", "fn f(s_: sampler) { _ = s_; { let s = 1; _ = s_; } }"},
	)
}

func TestExternalTextures(t *testing.T) {
	expect(t, externalTextures,
		change{"alias Video = texture_external; fn f(t: Video) { _ = textureLoad(t, textureDimensions(t),); }",
			"alias Video = texture_2d<f32>; fn f(t: Video) { _ = textureLoad(t, textureDimensions(t), 0,); }"},
		change{"fn f(t: texture_2d<f32>) { _ = textureLoad(t, vec2(0), 1); }", ""},
	)
}
