package format

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// The capabilities are checked against real devices by package runtime's TestTheFormatTableAgreesWithTheDevice.

func TestTheTableHasEveryFormat(t *testing.T) {
	counts := map[desc.Feature]int{}
	for _, f := range Names() {
		if info := Of(f); info.Compressed() {
			counts[info.Exists]++
		} else {
			counts["plain"]++
		}
	}
	for kind, want := range map[desc.Feature]int{"plain": 49, "texture-compression-bc": 14, "texture-compression-etc2": 10, "texture-compression-astc": 28} {
		if counts[kind] != want {
			t.Errorf("%d formats are %s, want %d", counts[kind], kind, want)
		}
	}
	if Of("rgb8unorm") != nil {
		t.Error("a format that WebGPU lacks is known")
	}
}

func TestSizesFollowFromNames(t *testing.T) {
	regular := regexp.MustCompile(`^(r|rg|rgba|bgra)(8|16|32)[a-z]`)
	for _, f := range Names() {
		parts := regular.FindStringSubmatch(string(f))
		if parts == nil {
			continue
		}
		bits, _ := strconv.Atoi(parts[2])
		info, channels := Of(f), len(parts[1])
		cost := channels * bits / 8
		if channels == 4 && bits == 8 && info.Sample == desc.Float {
			cost = 8
		}
		if info.Channels != channels || info.Bytes != channels*bits/8 || info.Align != bits/8 || info.Cost != cost {
			t.Errorf("%s is %+v", f, info)
		}
	}
}

func TestBlocks(t *testing.T) {
	if columns, rows := Of("astc-10x6-unorm-srgb").Blocks(21, 6); columns != 3 || rows != 1 {
		t.Errorf("got %d × %d blocks", columns, rows)
	}
}

func TestNearestKeepsTheKindOfValues(t *testing.T) {
	multisample := func(i *Info) desc.Feature { return i.Multisample }
	blend := func(i *Info) desc.Feature { return i.Blend }
	for _, c := range []struct {
		from, want desc.Format
		capability func(*Info) desc.Feature
	}{
		{"r32uint", "r16uint", multisample}, {"rgba32sint", "rgba16sint", multisample}, {"rg32float", "rg16float", multisample},
		{"rgba32float", "rgba16float", blend}, {"rg11b10ufloat", "rgba16float", blend}, {"r8snorm", "r8unorm", blend},
		{"r8uint", "", blend}, {"depth32float", "", blend},
	} {
		if got := Nearest(c.from, c.capability); got != c.want {
			t.Errorf("for %s got %q, want %q", c.from, got, c.want)
		}
	}
}
