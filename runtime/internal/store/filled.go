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

// Fills notes that a frame writes a part of a texture.
func (o *Object) Fills(r plan.Range) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.filling.mark(r)
}

// CheckLevels refuses to sample a view of which only some mip levels have been written. It has no zero count.
func (o *Object) CheckLevels(v plan.View) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, filled := range o.filling.of(v.Range) {
		if filled != o.filling.all {
			if err := plan.CheckLevels(v, filled); err != nil {
				return err
			}
		}
	}
	return nil
}

// ClearUnwritten gives a value to the parts of a texture of the device that nothing
// has written. Only the first call has an effect. The device must be pinned.
func (o *Object) ClearUnwritten(value [4]float64) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	m := o.memory
	if m == nil || o.filling.levels == nil || !m.Blank.Swap(false) || value == [4]float64{} {
		return nil
	}
	var list driver.List
	for mip := range m.Texture.Mips {
		for layer := range plan.LayersAt(m.Texture, mip) {
			part := plan.Range{Mip: mip, Mips: 1, Layer: layer, Layers: 1}
			if o.filling.of(part)[0]&(1<<mip) != 0 {
				continue
			}
			pass, err := m.clearPass(part, value)
			if err != nil {
				return err
			}
			begin := driver.Command{Op: driver.BeginRenderPass}
			begin.Args[0] = uint32(len(list.Passes))
			list.Commands, list.Passes = append(list.Commands, begin, driver.Command{Op: driver.EndPass}), append(list.Passes, pass)
		}
	}
	return o.Dev.Driver.Submit(&list)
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
