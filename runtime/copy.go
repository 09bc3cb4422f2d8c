package runtime

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// copy adds a copy to the list. During a pass it comes before that pass, whose commands are added at its end.
func (r *recorder) copy(op driver.Op, c driver.Copy) {
	r.list.Commands = append(r.list.Commands, driver.Command{Op: op, Args: args{uint32(len(r.list.Copies))}})
	r.list.Copies = append(r.list.Copies, c)
}

func (r *recorder) recordCopy() error {
	source, target := &r.step.Uses[0], &r.step.Uses[1]
	from, to := r.frame.stores[source.Store], r.frame.stores[target.Store]
	switch {
	case source.Resource.Buffer && target.Resource.Buffer:
		return r.copyBuffer(r.pass.from.span, r.pass.to.span)
	case source.Resource.Buffer:
		return r.copyTexels(driver.CopyBufferToTexture, r.pass.from.span, to, target.View)
	case target.Resource.Buffer:
		return r.copyTexels(driver.CopyTextureToBuffer, r.pass.to.span, from, source.View)
	}
	for i := range source.Mips {
		c := driver.Copy{FromTexture: from.region(source.Range, source.Mip+i), ToTexture: to.region(target.Range, target.Mip+i)}
		if from.texture.Dimension == to.texture.Dimension {
			r.copy(driver.CopyTexture, c)
		} else {
			r.copyEachLayer(c)
		}
	}
	return nil
}

// copyEachLayer copies between layers and 3D slices, of which wgpu would copy only the first.
func (r *recorder) copyEachLayer(c driver.Copy) {
	layers := c.FromTexture.Size[2]
	c.FromTexture.Size[2], c.ToTexture.Size[2] = 1, 1
	for range layers {
		r.copy(driver.CopyTexture, c)
		c.FromTexture.Origin[2]++
		c.ToTexture.Origin[2]++
	}
}

// checkCopied checks a buffer that a copy takes size bytes of.
func (r *recorder) checkCopied(s span, size int) error {
	s.usedIn = r.scope
	if err := s.Err(); err != nil {
		return err
	}
	if size > s.length() || s.offset%4 != 0 {
		return fmt.Errorf("the copy takes %d bytes at a multiple of 4, but %q has %d from byte %d on", size, s.Name, s.length(), s.offset)
	}
	return nil
}

func (r *recorder) copyBuffer(from, to span) error {
	size := from.length()
	for _, s := range [...]span{from, to} {
		if err := r.checkCopied(s, size); err != nil {
			return err
		}
	}
	if size%4 != 0 && to.offset+size < to.size {
		return fmt.Errorf("%q has %d bytes, but WebGPU copies whole groups of 4", from.Name, size)
	}
	r.copy(driver.CopyBuffer, driver.Copy{From: from.memory.handle, FromOffset: from.offset, To: to.memory.handle, ToOffset: to.offset, Size: roundUp(size, 4)})
	return nil
}

// copyTexels copies between a texture and its tightly packed texels: at once if
// WebGPU allows the rows' length, and else row by row.
func (r *recorder) copyTexels(op driver.Op, buffer span, texture *memory, v plan.View) error {
	region := texture.region(v.Range, v.Mip)
	region.Aspect = aspectOf(v)
	row, rows := texture.rows(region)
	if err := r.checkCopied(buffer, row*rows*region.Size[2]); err != nil {
		return err
	}
	info := format.Of(v.Resource.Format)
	switch {
	case info.Sample != desc.Depth && buffer.offset%info.Bytes != 0:
		return fmt.Errorf("the texels of %q cannot start at byte %d of %q: they take a multiple of %d", v.Resource.Name, buffer.offset, buffer.Name, info.Bytes)
	case row%rowAlignment == 0:
		r.copy(op, texelCopy(buffer.memory.handle, buffer.offset, region, row, rows))
	case info.Sample == desc.Depth:
		return r.copyPadded(op, buffer, region, row)
	default:
		for i := range rows * region.Size[2] {
			part := region
			part.Origin = [3]int{0, i % rows * info.BlockHeight, region.Origin[2] + i/rows}
			part.Size = [3]int{region.Size[0], info.BlockHeight, 1}
			r.copy(op, texelCopy(buffer.memory.handle, buffer.offset+i*row, part, row, 1))
		}
	}
	return nil
}

// texelCopy describes a copy in either direction between a region and padded rows in a buffer.
func texelCopy(buffer driver.Handle, offset int, region driver.TextureRegion, row, rows int) driver.Copy {
	return driver.Copy{
		From: buffer, FromOffset: offset, ToTexture: region,
		FromTexture: region, To: buffer, ToOffset: offset,
		BytesPerRow: roundUp(row, rowAlignment), RowsPerImage: rows,
	}
}

// copyPadded copies depth or stencil, which WebGPU takes only whole, by way of a buffer of padded rows.
func (r *recorder) copyPadded(op driver.Op, buffer span, region driver.TextureRegion, row int) error {
	if row%4 != 0 {
		return fmt.Errorf("a row of the texture has %d bytes, but WebGPU copies depth and stencil in whole groups of 4: change its width", row)
	}
	pitch, rows := roundUp(row, rowAlignment), region.Size[1]*region.Size[2]
	padded, err := r.spareBuffer(pitch * rows)
	if err != nil {
		return err
	}
	whole := texelCopy(padded, 0, region, row, region.Size[1])
	if op == driver.CopyTextureToBuffer {
		r.copy(op, whole)
	}
	for i := range rows {
		c := driver.Copy{From: padded, FromOffset: i * pitch, To: buffer.memory.handle, ToOffset: buffer.offset + i*row, Size: row}
		if op == driver.CopyBufferToTexture {
			c.From, c.FromOffset, c.To, c.ToOffset = c.To, c.ToOffset, c.From, c.FromOffset
		}
		r.copy(driver.CopyBuffer, c)
	}
	if op == driver.CopyBufferToTexture {
		r.copy(op, whole)
	}
	return nil
}

// recordZero fills a buffer, or a texture that cannot be drawn to, with zeros.
func (r *recorder) recordZero() error {
	use := &r.step.Uses[0]
	m := r.frame.stores[use.Store]
	if use.Resource.Buffer {
		r.clearBuffer(m.handle, m.capacity)
		return nil
	}
	region := m.region(use.Range, use.Mip)
	row, rows := m.rows(region)
	size := roundUp(row, rowAlignment) * rows
	zeros, err := r.spareBuffer(size)
	if err != nil {
		return err
	}
	r.clearBuffer(zeros, size)
	r.copy(driver.CopyBufferToTexture, texelCopy(zeros, 0, region, row, rows))
	return nil
}

func (r *recorder) clearBuffer(buffer driver.Handle, size int) {
	r.list.Commands = append(r.list.Commands, driver.Command{Op: driver.ClearBuffer, Handle: buffer, Args: args{0, uint32(size)}})
}

// spareBuffer returns a buffer of at least a size, for one step to copy through.
func (r *recorder) spareBuffer(size int) (driver.Handle, error) {
	f := r.frame
	if f.spare == nil || f.spare.capacity < size {
		larger, err := r.dev.newBufferMemory("copied rows", size, driver.BufferCopySrc|driver.BufferCopyDst)
		if err != nil {
			return 0, err
		}
		r.dev.freeLater(f.spare)
		f.spare = larger
	}
	return f.spare.handle, nil
}
