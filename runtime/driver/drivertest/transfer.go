package drivertest

import (
	"bytes"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func testWriteBuffer(r *Rig) {
	buffer := r.Buffer(0, Bytes[uint32](1, 2, 3, 4))
	data := Bytes[uint32](20, 30)
	r.Must(r.Device.WriteBuffer(driver.Write{Buffer: buffer, Offset: 4, Data: data}))
	clear(data) // the driver keeps no argument
	r.Must(r.Device.Submit(&driver.List{Writes: []driver.Write{
		{Buffer: buffer, Offset: 8, Data: Bytes[uint32](5, 400)},
		{Buffer: buffer, Offset: 8, Data: Bytes[uint32](300)},
		{Buffer: buffer},
	}}))
	r.wantBuffer(buffer, 1, 20, 300, 400)
}

func testCopyBuffer(r *Rig) {
	from, to := r.Buffer(0, Bytes[uint32](1, 2, 3, 4)), r.readback(20)
	r.Must(r.Device.Submit(&driver.List{
		Writes:   []driver.Write{{Buffer: from, Offset: 8, Data: Bytes[uint32](33)}},
		Copies:   []driver.Copy{{}, {From: from, FromOffset: 4, To: to, ToOffset: 8, Size: 8}},
		Commands: []driver.Command{Do(driver.CopyBuffer, 0, 1)},
	}))
	for _, want := range [][]uint32{{0, 0, 2, 33, 0}, {0, 0, 2}} { // twice, and in part
		got := bytes.Repeat([]byte{9}, 4*len(want))
		r.Must(r.Device.ReadBuffer(r.Context(), to, got))
		r.wantBytes(got, Bytes(want...))
	}
}

func testClearBuffer(r *Rig) {
	buffer := r.Buffer(0, Bytes[uint32](1, 2, 3, 4))
	r.Must(r.Device.Submit(&driver.List{Commands: []driver.Command{
		Do(driver.ClearBuffer, buffer, 4, 8), Do(driver.ClearBuffer, buffer, 0, 0),
	}}))
	r.wantBuffer(buffer, 1, 0, 0, 4)
}

// painted returns the rgba8unorm texels of a string of palette letters.
func painted(letters string) (data []byte) {
	for _, want := range []byte(letters) {
		for texel, letter := range palette {
			if letter == want {
				data = append(data, texel[:]...)
			}
		}
	}
	return data
}

func testWriteTexture(r *Rig) {
	t := flat(rgba8, copyBothWays)
	t.Width, t.Height, t.Layers, t.Mips = 8, 6, 3, 2
	texture := r.texture(t)
	// Two layers of two rows, each row with a texel of padding.
	r.Must(r.Device.WriteTexture(region(texture, 1, [3]int{2, 1, 1}, [3]int{2, 2, 2}), painted("RGWBYWGGWRBW"), 12))
	r.wantRegion(region(texture, 1, [3]int{}, [3]int{4, 3, 3}), ".... .... .... .... ..RG ..BY .... ..GG ..RB")
}

func testCompressedTexture(r *Rig) {
	r.need("texture-compression-bc")
	t := flat("bc1-rgba-unorm", copyBothWays)
	t.Width, t.Height, t.Layers = 8, 8, 2
	all := region(r.texture(t), 0, [3]int{}, [3]int{8, 8, 2})
	blocks := make([]byte, 2*2*2*8)
	for i := range blocks {
		blocks[i] = byte(i)
	}
	r.Must(r.Device.WriteTexture(all, blocks, 16))
	r.wantBytes(r.texels(all, 16, 2), blocks)
}

func testTextureCopies(r *Rig) {
	const offset = 512
	data := slices.Concat(make([]byte, offset), painted("RG"), make([]byte, rowStride-8), painted("BW"))
	first, second := r.Target(rgba8), r.Target(rgba8)
	r.copy(driver.CopyBufferToTexture, driver.Copy{
		From: r.Buffer(0, data), FromOffset: offset, BytesPerRow: rowStride, RowsPerImage: 2,
		ToTexture: region(first.Texture, 0, [3]int{1, 2}, [3]int{2, 2, 1}),
	})
	r.WantPicture(first, ".... .... .RG. .BW.")

	r.copy(driver.CopyTexture, driver.Copy{
		FromTexture: region(first.Texture, 0, [3]int{2, 2}, [3]int{1, 2, 1}),
		ToTexture:   region(second.Texture, 0, [3]int{3, 0}, [3]int{1, 2, 1}),
	})
	r.WantPicture(second, "...G ...W .... ....")

	to := r.Buffer(0, make([]byte, offset+4))
	r.copy(driver.CopyTextureToBuffer, driver.Copy{
		FromTexture: region(second.Texture, 0, [3]int{3, 0}, [3]int{1, 1, 1}),
		To:          to, ToOffset: offset, BytesPerRow: rowStride, RowsPerImage: 1,
	})
	r.wantBytes(r.Read(to, offset+4)[offset-4:], painted(".G"))
}

func testStorageTexture(r *Rig) {
	target := r.viewed(flat(rgba8, driver.TextureStorage|copyBothWays))
	group := r.group(desc.Compute, bound{
		desc.Binding{Type: desc.StorageTexture, Format: rgba8, Access: desc.WriteOnly, Dimension: desc.D2}, driver.KindView, target.View,
	})
	r.compute(r.computer(`
		@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
		@compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
			textureStore(image, vec2(i + 1, i), vec4f(1, 1, 0, 1));
		}`, nil, group), setGroup(0, group), dispatchOne)
	r.WantPicture(target, ".Y.. ..Y. ...Y ....")
}

func boundTexture(view driver.Handle, sample desc.SampleType) bound {
	return bound{desc.Binding{Type: desc.SampledTexture, Sample: sample, Dimension: desc.D2}, driver.KindView, view}
}

func (r *Rig) boundSampler(t desc.BindingType, filter, wrapU string, compare desc.Compare) bound {
	r.Helper()
	return bound{desc.Binding{Type: t}, driver.KindSampler, r.Keep(driver.KindSampler)(r.Device.CreateSampler(driver.Sampler{
		WrapU: wrapU, WrapV: "clamp-to-edge", WrapW: "clamp-to-edge", Mag: filter, Min: filter, Mip: "nearest",
		MaxLOD: 32, Anisotropy: 1, Compare: compare,
	}))}
}

func testSampler(r *Rig) {
	image := r.Target(rgba8)
	r.Must(r.Device.WriteTexture(whole(image.Texture), painted("RGBW............"), 16))
	out, outputs := r.output(3)
	inputs := r.group(desc.Compute, boundTexture(image.View, desc.Float),
		r.boundSampler(desc.NonFilteringSampler, "nearest", "repeat", ""),
		r.boundSampler(desc.FilteringSampler, "linear", "clamp-to-edge", ""))
	r.compute(r.computer(outputWGSL+`
		@group(1) @binding(0) var image: texture_2d<f32>;
		@group(1) @binding(1) var repeating: sampler;
		@group(1) @binding(2) var blending: sampler;
		fn decimal(c: vec4f) -> u32 { return u32(dot(round(c.rgb * 4), vec3f(100, 10, 1))); }
		@compute @workgroup_size(1) fn main() {
			out[0] = decimal(textureSampleLevel(image, repeating, vec2(1.3, -5), 0));
			out[1] = decimal(textureSampleLevel(image, blending, vec2(1.3, -5), 0));
			out[2] = decimal(textureSampleLevel(image, blending, vec2(0.25, 0.125), 0));
		}`, nil, outputs, inputs), setGroup(0, outputs), setGroup(1, inputs), dispatchOne)
	r.wantBuffer(out, 40, 444, 220) // green; white; half red and half green
}
