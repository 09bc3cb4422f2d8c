package lower

import "testing"

func TestFarGroups(t *testing.T) {
	expectNative(t, farGroups, change{
		"@group(7) @binding(1) var a: sampler; @group(8) @binding(1) var b: sampler;",
		"@group(7) @binding(1) var a: sampler; @group(0) @binding(1048577) var b: sampler;",
	})
}
