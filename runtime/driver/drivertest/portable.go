package drivertest

import (
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// WantPortable checks that a device reports WebGPU's default limits and no
// optional device feature, and that it refuses what goes beyond them.
func WantPortable(t *testing.T, d driver.Device) {
	r, info := NewRig(t, d), d.Info()
	for name, value := range info.Limits {
		if want := (desc.Limits{}).Get(name); want != 0 && value != want {
			t.Errorf("%s is %d, want %d", name, value, want)
		}
	}
	for _, feature := range slices.Concat(info.Features, info.Partial) {
		if !strings.Contains(string(feature), "_") && feature != "core-features-and-limits" { // WGSL's own have underscores
			t.Errorf("the device has %s", feature)
		}
	}
	testInfo(r) // a texture at the limit, and one over it

	r.wantRefusal("a buffer of over 256 MiB", r.discard(driver.KindBuffer)(d.CreateBuffer(driver.Buffer{Size: 256<<20 + 4, Usage: driver.BufferVertex})))
	r.wantRefusal("timestamps", r.discard(driver.KindQuerySet)(d.CreateTimestamps("", 2)))
	r.wantRefusal("f16", r.discard(driver.KindShader)(d.CreateShader(t.Context(), "", "enable f16; var<private> x: f16;")))
	for format, usage := range map[desc.Format]driver.TextureUsage{
		"bc1-rgba-unorm": driver.TextureSampled, "r16unorm": driver.TextureSampled, "r8unorm": driver.TextureStorage, "rg11b10ufloat": driver.TextureAttachment,
	} {
		r.wantRefusal("such a use of "+string(format), r.discard(driver.KindTexture)(d.CreateTexture(flat(format, usage))))
	}
	buffer := r.Buffer(driver.BufferStorage, make([]byte, 512))
	group := r.group(desc.Compute, boundBuffer(desc.Storage, buffer, 4, false))
	r.wantRefusal("a binding at byte 128", r.discard(driver.KindGroup)(d.CreateGroup(driver.Group{
		Layout: group.Layout, Entries: []driver.GroupEntry{{Kind: driver.KindBuffer, Handle: buffer, Offset: 128, Size: 4}},
	})))
	r.wantRefusal("five groups", r.discard(driver.KindPipelineLayout)(d.CreatePipelineLayout("", slices.Repeat([]driver.Handle{group.Layout}, 5))))
	r.wantRefusal("512 invocations in a workgroup", r.discard(driver.KindComputePipeline)(d.CreateComputePipeline(t.Context(), &driver.ComputePipeline{
		Layout: r.Layout(), Compute: driver.Stage{Shader: r.Shader("@compute @workgroup_size(32, 16) fn main() {}"), Entry: "main"},
	})))
	r.wantWorking()
}
