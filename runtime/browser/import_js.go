package browser

import (
	"fmt"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/handles"
)

// ImportBuffer returns a handle for a GPUBuffer made on Raw, and its description.
func (d *Device) ImportBuffer(buffer js.Value) (driver.Handle, driver.Buffer, error) {
	h, err := d.borrow(driver.KindBuffer, "GPUBuffer", buffer)
	if err != nil {
		return 0, driver.Buffer{}, err
	}
	return h, driver.Buffer{
		Label: buffer.Get("label").String(),
		Size:  buffer.Get("size").Int(),
		Usage: driver.BufferUsage(buffer.Get("usage").Int()),
	}, nil
}

// ImportTexture returns a handle for a GPUTexture made on Raw, and its description.
func (d *Device) ImportTexture(texture js.Value) (driver.Handle, driver.Texture, error) {
	h, err := d.borrow(driver.KindTexture, "GPUTexture", texture)
	if err != nil {
		return 0, driver.Texture{}, err
	}
	return h, driver.Texture{
		Label:     texture.Get("label").String(),
		Format:    desc.Format(texture.Get("format").String()),
		Dimension: desc.Dimension(texture.Get("dimension").String()),
		Width:     texture.Get("width").Int(),
		Height:    texture.Get("height").Int(),
		Layers:    texture.Get("depthOrArrayLayers").Int(),
		Mips:      texture.Get("mipLevelCount").Int(),
		Samples:   texture.Get("sampleCount").Int(),
		Usage:     driver.TextureUsage(texture.Get("usage").Int()),
	}, nil
}

func (d *Device) borrow(kind driver.Kind, class string, object js.Value) (h driver.Handle, err error) {
	if !object.InstanceOf(js.Global().Get(class)) {
		return 0, fmt.Errorf("cannot import %v: it is not a %s", object, class)
	}
	err = d.call(func() { h = d.add(handles.Entry[js.Value]{Kind: kind, Object: object, Borrowed: true}) })
	return h, err
}
