package store

import (
	"sync"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// WebGPU writes, copies and clears buffers in whole words of 4 bytes, and the rest of a word may be what a shader left there.
// But a copy from a texture can start and end at any texel. So single bytes come from a texture that holds every byte.

// byteSource is made when a device first needs it, and never changes.
type byteSource struct {
	sync.Mutex
	values *Memory // its texel x is x
	sink   *Memory // a word that nothing reads
}

func (d *Device) makeByteSource() (values, sink *Memory, err error) {
	s := &d.byteSource
	s.Lock()
	defer s.Unlock()
	if s.values == nil {
		s.values, err = d.newByteValues()
	}
	if s.sink == nil && err == nil {
		s.sink, err = d.NewBufferMemory("single bytes", 4, driver.BufferCopyDst)
	}
	return s.values, s.sink, err
}

func (d *Device) newByteValues() (*Memory, error) {
	texels := make([]byte, 256)
	for i := range texels {
		texels[i] = byte(i)
	}
	m, err := d.NewTextureMemory(driver.Texture{
		Label: "single bytes", Format: "r8uint", Dimension: desc.D2, Width: len(texels), Height: 1,
		Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureCopySrc | driver.TextureCopyDst,
	})
	if err != nil {
		return nil, err
	}
	if err := d.Driver.WriteTexture(texelsOfRow(m, 0, len(texels)), texels, len(texels)); err != nil {
		m.Retire()
		return nil, err
	}
	return m, nil
}

func texelsOfRow(m *Memory, first, count int) driver.TextureRegion {
	return driver.TextureRegion{Texture: m.Handle, Aspect: driver.AllAspects, Origin: [3]int{first}, Size: [3]int{count, 1, 1}}
}

// WriteBytes gives add the copies that write some bytes of one word of a buffer, and keep its others.
func (d *Device) WriteBytes(buffer driver.Handle, offset int, data []byte, add func(driver.Op, driver.Copy)) error {
	if len(data) == 0 {
		return nil
	}
	values, sink, err := d.makeByteSource()
	if err != nil {
		return err
	}
	// wgpu zeroes a new buffer lazily, and can do that only by whole words. A read has it zero this one.
	add(driver.CopyBuffer, driver.Copy{From: buffer, FromOffset: offset &^ 3, To: sink.Handle, Size: 4})
	for i, b := range data {
		add(driver.CopyTextureToBuffer, driver.Copy{
			FromTexture: texelsOfRow(values, int(b), 1), To: buffer, ToOffset: offset + i, BytesPerRow: RowAlignment, RowsPerImage: 1,
		})
	}
	return nil
}

// Words returns the part of an extent that whole words can cover, in a buffer of a size.
// The last of them may reach past the buffer's end, where there is only padding.
func (e Extent) Words(size int) Extent {
	from := min(RoundUp(e.From, 4), e.To)
	if e.To == size {
		return Extent{from, e.To}
	}
	return Extent{from, max(from, e.To&^3)}
}
