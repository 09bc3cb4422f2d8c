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
