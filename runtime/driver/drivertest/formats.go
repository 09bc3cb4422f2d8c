package drivertest

import (
	"bytes"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// testFormatTiers has a shader read, double and write a texel of formats that take texture-formats-tier1 and 2.
func testFormatTiers(r *Rig) {
	if info := r.Device.Info(); !info.Offers("texture-formats-tier2") {
		r.Skip("the device lacks texture-formats-tier2")
	}
	for _, test := range []struct {
		format        desc.Format
		access        desc.Access // of the texture that is read, which is the one written if it can be
		before, after []byte
	}{
		{"rgba32float", desc.ReadWrite, Bytes[float32](1, -2, 0.25, 1e9), Bytes[float32](2, -4, 0.5, 2e9)},
		{"rgba16float", desc.ReadWrite, Bytes[uint16](0x3c00, 0, 0xc000, 0x3800), Bytes[uint16](0x4000, 0, 0xc400, 0x3c00)},
		{"r8unorm", desc.ReadWrite, []byte{21}, []byte{42}},
		{"rg16unorm", desc.ReadOnly, Bytes[uint16](1001, 40000), Bytes[uint16](2002, 65535)},
		{"r16snorm", desc.ReadOnly, Bytes[uint16](1<<16 - 1001), Bytes[uint16](1<<16 - 2002)},
	} {
		t := flat(test.format, driver.TextureStorage|copyBothWays)
		from, to := r.viewed(t), r.viewed(t)
		storage := func(of Target, access desc.Access) bound {
			return bound{desc.Binding{Type: desc.StorageTexture, Format: test.format, Access: access, Dimension: desc.D2}, driver.KindView, of.View}
		}
		group, access, written := r.group(desc.Compute, storage(from, test.access), storage(to, desc.WriteOnly)), "read", "b"
		if test.access == desc.ReadWrite {
			to, access, written = from, "read_write", "a"
		}
		row := bytes.Repeat(test.before, Side)
		r.Must(r.Device.WriteTexture(whole(from.Texture), bytes.Repeat(row, Side), len(row)))
		r.compute(r.computer(fmt.Sprintf(`
			@group(0) @binding(0) var a: texture_storage_2d<%s, %s>;
			@group(0) @binding(1) var b: texture_storage_2d<%[1]s, write>;
			@compute @workgroup_size(1) fn main() { textureStore(%[3]s, vec2(1), 2 * textureLoad(a, vec2(1))); }`,
			test.format, access, written), nil, group), setGroup(0, group), dispatchOne)
		r.wantBytes(r.texels(region(to.Texture, 0, [3]int{1, 1}, [3]int{1, 1, 1}), len(test.after), 1), test.after)
	}
}
