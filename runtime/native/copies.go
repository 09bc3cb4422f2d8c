//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// copyArguments is all that a copy with a texture points to.
type copyArguments struct {
	from, to wgpu.TexelCopyTextureInfo
	buffer   wgpu.TexelCopyBufferInfo
	size     wgpu.Extent3D
}

func (e *encoder) copy(fn wgpu.Func, op driver.Op, c *driver.Copy) {
	self, args := &e.commandEncoder, e.copies.next(&e.batch)
	switch op {
	case driver.CopyBuffer:
		e.call(fn, self, e.object(driver.KindBuffer, c.From), e.offset(c.FromOffset),
			e.object(driver.KindBuffer, c.To), e.offset(c.ToOffset), uintptr(e.bytes("the size", c.Size)))
	case driver.ResolveTimestamps, driver.ResolveOcclusion:
		e.call(fn, self, e.object(driver.KindQuerySet, c.From), uintptr(e.index("the first query", c.FromOffset)),
			uintptr(e.index("the count", c.Size)), e.object(driver.KindBuffer, c.To), e.offset(c.ToOffset))
	case driver.CopyTexture:
		args.to, _ = e.region(&c.ToTexture)
		args.from, args.size = e.region(&c.FromTexture)
		e.call(fn, self, address(&args.from), address(&args.to), address(&args.size), 0, 0)
	case driver.CopyBufferToTexture:
		args.buffer = e.bufferSide(c.From, c.FromOffset, c)
		args.to, args.size = e.region(&c.ToTexture)
		e.call(fn, self, address(&args.buffer), address(&args.to), address(&args.size), 0, 0)
	case driver.CopyTextureToBuffer:
		args.from, args.size = e.region(&c.FromTexture)
		args.buffer = e.bufferSide(c.To, c.ToOffset, c)
		e.call(fn, self, address(&args.from), address(&args.buffer), address(&args.size), 0, 0)
	}
}

func (c *checker) offset(n int) uintptr { return uintptr(c.bytes("the offset", n)) }

func (c *checker) region(r *driver.TextureRegion) (wgpu.TexelCopyTextureInfo, wgpu.Extent3D) {
	return wgpu.TexelCopyTextureInfo{
		Texture:  c.object(driver.KindTexture, r.Texture),
		MipLevel: c.index("the mip", r.Mip),
		Origin:   wgpu.Origin3D{X: c.index("x", r.Origin[0]), Y: c.index("y", r.Origin[1]), Z: c.index("z", r.Origin[2])},
		Aspect:   c.aspect(r.Aspect),
	}, c.extent(r.Size)
}

func (c *checker) bufferSide(buffer driver.Handle, offset int, of *driver.Copy) wgpu.TexelCopyBufferInfo {
	return wgpu.TexelCopyBufferInfo{Layout: c.rows(offset, of.BytesPerRow, of.RowsPerImage), Buffer: c.object(driver.KindBuffer, buffer)}
}

// rows takes a stride of zero as one that is left out, which a single row or image allows.
func (c *checker) rows(offset, bytesPerRow, rowsPerImage int) wgpu.TexelCopyBufferLayout {
	stride := func(what string, n int) uint32 {
		if n == 0 {
			return wgpu.Undefined
		}
		return c.count(what, n)
	}
	return wgpu.TexelCopyBufferLayout{
		Offset:       c.bytes("the offset", offset),
		BytesPerRow:  stride("the bytes per row", bytesPerRow),
		RowsPerImage: stride("the rows per image", rowsPerImage),
	}
}
