package store

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// RowAlignment is what the rows of a texture in a buffer are aligned to.
const RowAlignment = 256

// OneImage is the first layer of the first mip level.
var OneImage = plan.Range{Mips: 1, Layers: 1}

// FirstImage narrows a view to its first layer of its first mip level.
func FirstImage(v plan.View) plan.View {
	v.Mips, v.Layers, v.Dimension = 1, 1, desc.D2
	v.Stencil = v.Stencil || v.Resource.Format == "stencil8"
	return v
}

// AspectOf returns the aspect that a shader reads through a view.
func AspectOf(v plan.View) driver.Aspect {
	switch {
	case v.Stencil:
		return driver.StencilOnly
	case format.Of(v.Resource.Format).Depth:
		return driver.DepthOnly
	}
	return driver.AllAspects
}

// Region returns the texels that a view covers in one mip level. The view has no zero count.
func (m *Memory) Region(v plan.View, mip int) driver.TextureRegion {
	t := &m.Texture
	v.Mip = mip
	if t.Samples > 1 {
		v.Range = OneImage
	}
	size, info := v.SizeIn(*t), format.Of(t.Format)
	columns, rows := info.Blocks(size.Width, size.Height)
	return driver.TextureRegion{
		Texture: m.Handle, Aspect: driver.AllAspects, Mip: v.Mip, Origin: [3]int{int(v.Rect.X), int(v.Rect.Y), v.Layer},
		Size: [3]int{columns * info.BlockWidth, rows * info.BlockHeight, min(v.Layers, plan.LayersAt(*t, v.Mip)-v.Layer)},
	}
}

// CopyRegion returns the first mip level of a view, for a copy from or to memory of the CPU.
func (m *Memory) CopyRegion(v plan.View, write bool) (driver.TextureRegion, error) {
	if err := plan.CheckRange(v, m.Texture); err != nil {
		return driver.TextureRegion{}, err
	}
	if !m.Copiable(v, write) {
		return driver.TextureRegion{}, notCopiable(v, write)
	}
	if err := plan.CheckCopiedRect(v, m.Texture); err != nil {
		return driver.TextureRegion{}, err
	}
	region := m.Region(v.Within(m.Texture), v.Mip)
	region.Aspect = AspectOf(v)
	return region, nil
}

// Copiable reports whether a view's bytes can be read, or written.
func (m *Memory) Copiable(v plan.View, write bool) bool {
	usage := driver.TextureCopySrc
	if write {
		usage = driver.TextureCopyDst
	}
	return m.Texture.Usage&usage != 0 && m.Texture.Samples == 1 && format.Copiable(m.Texture.Format, v.Stencil, write)
}

func notCopiable(v plan.View, write bool) error {
	switch r := v.Resource; {
	case format.Copiable(r.Format, v.Stencil, write):
		return fmt.Errorf("the bytes of %q cannot be copied: it was imported without the usage for that", r.Name)
	case write:
		return fmt.Errorf("%q is %s, whose depth WebGPU cannot write as bytes: use depth16unorm", r.Name, r.Format)
	default:
		return fmt.Errorf("%q is %s, whose depth WebGPU cannot read as bytes: use Pixels, or depth32float", r.Name, r.Format)
	}
}

// Rows returns the size in bytes of a region's rows of blocks, and their number in a layer.
func (m *Memory) Rows(region driver.TextureRegion) (size, count int) {
	info := format.Of(m.Texture.Format)
	columns, count := info.Blocks(region.Size[0], region.Size[1])
	switch {
	case region.Aspect == driver.StencilOnly:
		return columns, count
	case info.Depth:
		return columns * min(info.Bytes, 4), count
	}
	return columns * info.Bytes, count
}
