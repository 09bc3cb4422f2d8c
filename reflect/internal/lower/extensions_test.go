package lower

import "testing"

func TestIdleExtensions(t *testing.T) {
	expect(t, idleExtensions,
		change{"enable clip_distances, f16; enable primitive_index; enable subgroup_size_control;", "enable f16; enable subgroups;"},
		change{"enable atomic_vec2u_min_max; alias N = u32; alias A = atomic<N>;", "alias N = u32; alias A = atomic<N>;"},
		change{"enable atomic_vec2u_min_max; alias A = atomic<vec2<u32>>;", ""},
		change{"enable primitive_index; @fragment fn f(@builtin(primitive_index) i: u32) {}", ""},
		change{"enable subgroup_size_control; @compute @workgroup_size(8) @subgroup_size(8) fn f() {}", ""},
	)
}

func TestDepthModes(t *testing.T) {
	expect(t, depthModes, change{"struct S { @builtin(frag_depth, less) d: f32 }", "struct S { @builtin(frag_depth) d: f32 }"})
}
