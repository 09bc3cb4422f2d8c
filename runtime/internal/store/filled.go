package store

import (
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// filling is which mip levels of a texture of the device have been written, or are by a compiled frame.
type filling struct {
	// levels has a bit for each level of each layer. A 3D texture counts as one layer.
	// It is nil if all count as written, since other code has the texture.
	levels []uint32
	all    uint32
	ragged int // the number of layers with some levels written and some not
}

func newFilling(t driver.Texture) filling {
	if t.Dimension == desc.D3 {
		t.Layers = 1
	}
	return filling{levels: make([]uint32, t.Layers), all: 1<<t.Mips - 1}
}

// of returns the entries for the layers of a range.
func (f *filling) of(r plan.Range) []uint32 {
	if len(f.levels) <= 1 {
		return f.levels
	}
	return f.levels[r.Layer:][:r.Layers]
}

func (f *filling) mark(r plan.Range) {
	layers := f.of(r)
	for i, before := range layers {
		layers[i] |= (1<<r.Mips - 1) << r.Mip
		switch {
		case before == 0 && layers[i] != f.all:
			f.ragged++
		case before != 0 && before != f.all && layers[i] == f.all:
			f.ragged--
		}
	}
}

// clearPass returns a pass that clears one layer of one mip level.
func (m *Memory) clearPass(part plan.Range, value [4]float64) (driver.Pass, error) {
	view, err := m.View(part, desc.D2, driver.AllAspects)
	pass, ops := driver.Pass{Label: "clear " + m.Texture.Label}, driver.Ops{Load: driver.LoadClear, Store: true}
	info := format.Of(m.Texture.Format)
	if info.Sample != desc.Depth {
		pass.Colors = []driver.ColorAttachment{{View: view, Slice: driver.NoSlice, Ops: ops, Clear: value}}
		if m.Texture.Dimension == desc.D3 {
			pass.Colors[0].Slice = part.Layer
		}
		return pass, err
	}
	pass.Depth = driver.DepthAttachment{View: view, ClearDepth: float32(value[0]), ClearStencil: uint32(value[1])}
	if info.Depth {
		pass.Depth.Depth = ops
	}
	if info.Stencil {
		pass.Depth.Stencil = ops
	}
	return pass, err
}
