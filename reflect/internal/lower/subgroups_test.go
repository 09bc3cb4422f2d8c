package lower

import "testing"

func TestNagaEnables(t *testing.T) {
	expectNative(t, nagaEnables, change{"enable subgroups; enable primitive_index, f16,; const a = 1;", "enable f16; const a = 1;"})
}

func TestNagaSubgroups(t *testing.T) {
	expectNative(t, nagaSubgroups, change{
		"enable subgroups; fn f(i: i32) { _ = !subgroupElect(); _ = subgroupShuffle(quadBroadcast(i, 1u), i); _ = subgroupBroadcast(i, 2); }",
		"enable subgroups; fn f(i: i32) { _ = !(subgroupExclusiveAdd(1u) == 0u); _ = subgroupShuffle(quadBroadcast(i, 1u), u32(i)); _ = subgroupBroadcast(i, u32(2)); }",
	})
}

func TestSubgroupIDs(t *testing.T) {
	const ids = "fn f(@builtin(subgroup_id) a: u32, @builtin(subgroup_invocation_id) b: u32) {}"
	expect(t, subgroupIDs,
		change{"enable subgroups; @compute @workgroup_size(64, 1) " + ids, ""},
		change{"enable subgroups; @compute @workgroup_size(8, 8) " + ids, `enable subgroups; diagnostic(off, subgroup_uniformity); @compute @workgroup_size(8, 8) fn f() {
			let a = subgroup_id_(); let b = subgroupExclusiveAdd(1u);}
			var<workgroup> subgroups_: atomic<u32>;
			fn subgroup_id_() -> u32 { workgroupBarrier(); return subgroupBroadcastFirst(atomicAdd(&subgroups_, u32(subgroupElect()))); }`},
	)
}
