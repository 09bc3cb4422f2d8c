package drivertest

import (
	"bytes"
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// plane is an aspect of a format that can be copied to a buffer.
type plane struct {
	aspect driver.Aspect
	bytes  int // of a texel
}

// shape is a kind of texture, with its planes.
type shape struct {
	format    desc.Format
	dimension desc.Dimension
	planes    []plane
}

var shapes = []shape{
	{rgba8, desc.D2, []plane{{driver.AllAspects, 4}}},
	{rgba8, desc.D3, []plane{{driver.AllAspects, 4}}},
	{"rg32uint", desc.D3, []plane{{driver.AllAspects, 8}}},
	{"depth16unorm", desc.D2, []plane{{driver.DepthOnly, 2}}},
	{"stencil8", desc.D2, []plane{{driver.StencilOnly, 1}}},
	{"depth24plus-stencil8", desc.D2, []plane{{driver.StencilOnly, 1}}},
	{"depth32float-stencil8", desc.D2, []plane{{driver.StencilOnly, 1}, {driver.DepthOnly, 4}}},
}

// specimen is a texture of two mip levels and several layers or slices.
type specimen struct {
	*Rig
	shape
	driver.Texture
	handle driver.Handle
}

// testNewTextures gives a new texture one part, in each way and place, and wants
// that part kept and zeros in all else. Each takes the memory of a texture of ones.
func testNewTextures(r *Rig) {
	ways := map[string]func(s specimen, mip, layer int){"write": specimen.write, "copy": specimen.copyIn, "draw": specimen.draw}
	for _, shape := range shapes {
		if info := r.Device.Info(); shape.format == "depth32float-stencil8" && !info.Has("depth32float-stencil8") {
			continue
		}
		for way, fill := range ways {
			if way != "draw" && shape.format == "depth32float-stencil8" && r.Device.Info().Quirks.Has(desc.StencilUploadsStray) {
				continue
			}
			for _, part := range [][2]int{{0, 0}, {0, 2}, {1, 1}} {
				r.sub(string(shape.format)+"/"+string(shape.dimension)+"/"+way, func(r *Rig) {
					r.sub("spoil", func(r *Rig) { r.specimen(shape).spoil() })
					r.Must(r.settle())
					s := r.specimen(shape)
					fill(s, part[0], part[1])
					s.want(part[0], part[1])
				})
			}
		}
	}
}

// sub runs a subtest, and skips the whole test if that is skipped.
func (r *Rig) sub(name string, run func(*Rig)) {
	var skipped bool
	r.TB.(*testing.T).Run(name, func(t *testing.T) {
		defer func() { skipped = t.Skipped() }()
		run(NewRig(t, r.Device))
	})
	if skipped {
		r.SkipNow()
	}
}

func (r *Rig) specimen(s shape) specimen {
	t := flat(s.format, copyBothWays|driver.TextureAttachment)
	t.Dimension, t.Width, t.Height, t.Layers, t.Mips = s.dimension, 8, 8, 4, 2
	return specimen{r, s, t, r.texture(t)}
}

func (s specimen) layers(mip int) int {
	if s.dimension == desc.D3 {
		return s.Layers >> mip
	}
	return s.Layers
}

func (s specimen) part(p plane, mip, layer, layers int) driver.TextureRegion {
	return driver.TextureRegion{Texture: s.handle, Aspect: p.aspect, Mip: mip, Origin: [3]int{0, 0, layer}, Size: [3]int{s.Width >> mip, s.Height >> mip, layers}}
}

func ones(n int) []byte { return bytes.Repeat([]byte{0xff}, n) }

// write, copyIn and draw fill a layer of the first plane with ones.
func (s specimen) write(mip, layer int) {
	to := s.part(s.planes[0], mip, layer, 1)
	row := to.Size[0] * s.planes[0].bytes
	s.Must(s.Device.WriteTexture(to, ones(row*to.Size[1]), row))
}

func (s specimen) copyIn(mip, layer int) {
	to := s.part(s.planes[0], mip, layer, 1)
	s.copy(driver.CopyBufferToTexture, driver.Copy{
		From: s.Buffer(0, ones(rowStride*to.Size[1])), BytesPerRow: rowStride, RowsPerImage: to.Size[1], ToTexture: to,
	})
}

func (s specimen) draw(mip, layer int) {
	pass := s.pass(mip, layer)
	if pass.Depth.Stencil.Load != driver.LoadNone && pass.Depth.Depth.Load != driver.LoadNone {
		pass.Depth.Depth = loadAndStore
	}
	s.Render(pass)
}

// pass clears every aspect of a layer to ones.
func (s specimen) pass(mip, layer int) (pass driver.Pass) {
	if s.planes[0].aspect == driver.AllAspects {
		one := 1.0
		if s.format == "rg32uint" {
			one = 1<<32 - 1
		}
		target := driver.ColorAttachment{Slice: driver.NoSlice, Ops: clearAndStore, Clear: [4]float64{one, one, one, one}}
		if s.dimension == desc.D3 {
			target.Slice, layer = layer, 0
		}
		target.View = s.view(s.handle, s.dimension, mip, layer)
		return driver.Pass{Colors: []driver.ColorAttachment{target}}
	}
	pass.Depth = driver.DepthAttachment{View: s.view(s.handle, desc.D2, mip, layer), ClearDepth: 1, ClearStencil: 0xff}
	if s.format != "stencil8" {
		pass.Depth.Depth = clearAndStore
	}
	if s.format != "depth16unorm" {
		pass.Depth.Stencil = clearAndStore
	}
	return pass
}

func (s specimen) spoil() {
	for mip := range s.Mips {
		for layer := range s.layers(mip) {
			s.Render(s.pass(mip, layer))
		}
	}
}

// want checks that one layer of the first plane has ones, and all else zeros.
func (s specimen) want(filledMip, filledLayer int) {
	for i, p := range s.planes {
		for mip := range s.Mips {
			all := s.part(p, mip, 0, s.layers(mip))
			layer, size := 0, all.Size[0]*p.bytes*all.Size[1]
			for got := range slices.Chunk(s.texels(all, all.Size[0]*p.bytes, all.Size[1]), size) {
				want := make([]byte, size)
				if i == 0 && mip == filledMip && layer == filledLayer {
					want = ones(size)
				}
				if !bytes.Equal(got, want) {
					s.Errorf("with layer %d of mip %d filled, %s of layer %d of mip %d has %v", filledLayer, filledMip, p.aspect, layer, mip, got[:8])
				}
				layer++
			}
		}
	}
}

// testDiscardedSlice discards one slice of a 3D texture, which must leave the others.
func testDiscardedSlice(r *Rig) {
	s := r.specimen(shapes[1])
	s.write(0, 2)
	pass := s.pass(0, 1)
	pass.Colors[0].Store, pass.Colors[0].Clear = false, [4]float64{}
	r.Render(pass)
	s.want(0, 2)
}
