package runtime

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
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
		r.copy(driver.CopyTexture, driver.Copy{FromTexture: from.region(source.Range, source.Mip+i), ToTexture: to.region(target.Range, target.Mip+i)})
	}
	return nil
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
	add := func(part driver.TextureRegion, offset, rows int) {
		handle := buffer.memory.handle
		r.copy(op, driver.Copy{
			From: handle, To: handle, FromOffset: offset, ToOffset: offset, FromTexture: part, ToTexture: part,
			BytesPerRow: roundUp(row, rowAlignment), RowsPerImage: rows,
		})
	}
	if row%rowAlignment == 0 {
		add(region, buffer.offset, rows)
		return nil
	}
	if isDepth(v) {
		return fmt.Errorf("the rows of %q have %d bytes, but WebGPU copies depth and stencil only in rows of a multiple of %d", v.Resource.Name, row, rowAlignment)
	}
	height := region.Size[1] / rows
	for i := range rows * region.Size[2] {
		part := region
		part.Origin, part.Size = [3]int{0, i % rows * height, region.Origin[2] + i/rows}, [3]int{region.Size[0], height, 1}
		add(part, buffer.offset+i*row, 1)
	}
	return nil
}

// recordZero fills a buffer, or a texture that cannot be drawn to, with zeros.
func (r *recorder) recordZero() error {
	use := &r.step.Uses[0]
	m := r.frame.stores[use.Store]
	if use.Resource.Buffer {
		r.list.Commands = append(r.list.Commands, driver.Command{Op: driver.ClearBuffer, Handle: m.handle, Args: args{0, uint32(m.capacity)}})
		return nil
	}
	region := m.region(use.Range, use.Mip)
	row, rows := m.rows(region)
	pitch := roundUp(row, rowAlignment)
	if zeros := r.frame.zeros; zeros == nil || zeros.capacity < pitch*rows {
		larger, err := r.dev.newBufferMemory("zeros", pitch*rows, driver.BufferCopySrc)
		if err != nil {
			return err
		}
		r.dev.freeLater(zeros)
		r.frame.zeros = larger
	}
	r.copy(driver.CopyBufferToTexture, driver.Copy{From: r.frame.zeros.handle, ToTexture: region, BytesPerRow: pitch, RowsPerImage: rows})
	return nil
}
