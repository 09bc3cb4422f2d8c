package lower

import "testing"

func TestLinearIndices(t *testing.T) {
	expect(t, linearIndices, change{
		`struct S { @builtin(num_workgroups) n: vec3u, @builtin(workgroup_index) i: u32 }
		@compute @workgroup_size(1) fn f(s: S) {}`,
		`struct S { @builtin(num_workgroups) n: vec3u, i: u32 }
		@compute @workgroup_size(1) fn f(@builtin(num_workgroups) num_workgroups_: vec3<u32>, @builtin(workgroup_id) workgroup_id_: vec3<u32>) {
			let s = S(num_workgroups_, workgroup_id_.x + num_workgroups_.x * (workgroup_id_.y + num_workgroups_.y * workgroup_id_.z));}`,
	}, change{
		`override n = 1; @compute @workgroup_size(n + 1) fn f(@builtin(global_invocation_index) i: u32,) {}`,
		`override n = 1; @compute @workgroup_size(n + 1)
		fn f(@builtin(global_invocation_id) global_invocation_id_: vec3<u32>, @builtin(num_workgroups) num_workgroups_: vec3<u32>) {
			let i = global_invocation_id_.x + num_workgroups_.x * u32(n + 1) * (global_invocation_id_.y + num_workgroups_.y * 1u * global_invocation_id_.z);}`,
	})
}
