package cogent

import (
	"errors"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/handles"
)

// ImportBuffer returns what gpu.ImportBuffer needs of a program's buffer. It
// takes the buffer's descriptor, since the library cannot tell it on every platform.
func (d *Device) ImportBuffer(buffer *wgpu.Buffer, made wgpu.BufferDescriptor) (driver.Handle, driver.Buffer, error) {
	h, err := d.borrow(driver.KindBuffer, buffer, buffer == nil)
	return h, driver.Buffer{Label: made.Label, Size: int(made.Size), Usage: driver.BufferUsage(made.Usage)}, err
}

// ImportTexture returns what gpu.ImportTexture needs of a program's texture.
func (d *Device) ImportTexture(texture *wgpu.Texture, made wgpu.TextureDescriptor) (driver.Handle, driver.Texture, error) {
	h, err := d.borrow(driver.KindTexture, texture, texture == nil)
	return h, describeTexture(made), err
}

// ImportView returns what gpu.ImportView needs of a program's view. shown
// describes the part of the texture that the view shows.
func (d *Device) ImportView(view *wgpu.TextureView, shown wgpu.TextureDescriptor) (driver.Handle, driver.Texture, error) {
	h, err := d.borrow(driver.KindView, view, view == nil)
	return h, describeTexture(shown), err
}

func (d *Device) borrow(kind driver.Kind, o object, isNil bool) (h driver.Handle, err error) {
	if isNil {
		return 0, errors.New("cannot import a nil object")
	}
	err = d.call(func() { h = d.table.Add(handles.Entry[object]{Kind: kind, Object: o, Borrowed: true}) })
	return h, err
}

func describeTexture(t wgpu.TextureDescriptor) driver.Texture {
	return driver.Texture{
		Label: t.Label, Format: formatName(t.Format), Dimension: desc.Dimension(t.Dimension.String()),
		Width: int(t.Size.Width), Height: int(t.Size.Height), Layers: int(t.Size.DepthOrArrayLayers),
		Mips: int(t.MipLevelCount), Samples: int(t.SampleCount), Usage: driver.TextureUsage(t.Usage),
	}
}
