package record

import (
	"cmp"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// copier records copies, clears and mip levels. A pass joins the list only when it ends, so what a copier adds during one comes before it.
type copier struct{ *Recorder }

func addCopy(list *driver.List, op driver.Op, c driver.Copy) {
	list.Commands = append(list.Commands, driver.Command{Op: op, Args: args{uint32(len(list.Copies))}})
	list.Copies = append(list.Copies, c)
}

func (c copier) add(op driver.Op, described driver.Copy) { addCopy(&c.list, op, described) }

// stage adds a write that the recording held, by way of the frame's arena.
func (c copier) stage(w store.Write) (err error) {
	var at arena.Place
	switch row := w.Copy.BytesPerRow; {
	case w.Passes != nil:
		return w.Passes(&c.list)
	case w.Op == 0:
		return nil
	case w.Data == nil:
		c.add(w.Op, w.Copy)
		return nil
	case w.Op == driver.CopyBuffer:
		at, err = c.staging.Put(w.Data, 4)
	default:
		w.Copy.BytesPerRow = store.RoundUp(row, store.RowAlignment)
		at, err = c.staging.PutRows(w.Data, row, w.Copy.BytesPerRow)
	}
	if err == nil {
		w.Copy.From, w.Copy.FromOffset = at.Chunk.Handle, at.Offset
		c.add(w.Op, w.Copy)
	}
	return err
}

// side is one side of a copy.
type side struct {
	plan.View
	*store.Memory
	// Of a buffer.
	span store.Span
	size int // of all of it, at this point of the frame
}

func (c copier) side(n int, span store.Span) side {
	use := &c.step.Uses[n]
	s := side{View: use.View, Memory: c.Stores[use.Store], span: span}
	if use.Resource.Buffer {
		noted := c.noted(span.Object)
		s.size = noted.Size
		if span.Owner == nil { // an earlier pass may have made it grow
			s.Memory = noted.Memory
		}
	}
	return s
}

// copy records a copy of a pass or, if that is nil, between two textures for the planner.
func (c copier) copy(pass *Live) error {
	var spans [2]store.Span
	if pass != nil {
		spans = [...]store.Span{pass.from, pass.to}
	}
	from, to := c.side(0, spans[0]), c.side(1, spans[1])
	switch {
	case from.Resource.Buffer && to.Resource.Buffer:
		return c.copyBuffer(from, to)
	case from.Resource.Buffer:
		return c.copyTexels(driver.CopyBufferToTexture, from, to)
	case to.Resource.Buffer:
		return c.copyTexels(driver.CopyTextureToBuffer, to, from)
	}
	for i := range from.Mips {
		level := driver.Copy{FromTexture: from.Region(from.View, from.Mip+i), ToTexture: to.Region(to.View, to.Mip+i)}
		if from.Texture.Dimension == to.Texture.Dimension {
			c.add(driver.CopyTexture, level)
		} else {
			c.copyEachLayer(level)
		}
	}
	return nil
}

// copyEachLayer copies between layers and 3D slices, of which wgpu would copy only the first.
func (c copier) copyEachLayer(level driver.Copy) {
	layers := level.FromTexture.Size[2]
	level.FromTexture.Size[2], level.ToTexture.Size[2] = 1, 1
	for range layers {
		c.add(driver.CopyTexture, level)
		level.FromTexture.Origin[2]++
		level.ToTexture.Origin[2]++
	}
}

// checkCopied checks a buffer that a copy takes size bytes of.
func (s side) checkCopied(size int) error {
	if err := s.span.Fits(s.size); err != nil {
		return err
	}
	switch length := s.span.LengthIn(s.size); {
	case size > length:
		return fmt.Errorf("the copy takes %d bytes, but %s has %d: copy a slice, or lengthen the buffer", size, s.span.Quoted(), length)
	case s.span.Offset%4 != 0:
		return fmt.Errorf("a copy cannot start at byte %d of %s: start its slice at a multiple of 4 bytes", s.span.Offset, s.span.Quoted())
	}
	return nil
}

func (c copier) copyBuffer(from, to side) error {
	size := from.span.LengthIn(from.size)
	if err := cmp.Or(from.checkCopied(size), to.checkCopied(size)); err != nil {
		return err
	}
	if size%4 != 0 && to.span.Offset+size < to.size {
		return fmt.Errorf("%s has %d bytes, but WebGPU copies whole groups of 4: copy a slice of such a length", from.span.Quoted(), size)
	}
	c.add(driver.CopyBuffer, driver.Copy{From: from.Handle, FromOffset: from.span.Offset, To: to.Handle, ToOffset: to.span.Offset, Size: store.RoundUp(size, 4)})
	return nil
}

// copyTexels copies between a texture and its tightly packed texels: at once if
// WebGPU allows the rows' length, and else row by row.
func (c copier) copyTexels(op driver.Op, buffer, texture side) error {
	region, start := texture.Region(texture.View, texture.Mip), buffer.span.Offset
	region.Aspect = store.AspectOf(texture.View)
	row, rows := texture.Rows(region)
	if err := buffer.checkCopied(row * rows * region.Size[2]); err != nil {
		return err
	}
	info := format.Of(texture.Resource.Format)
	switch {
	case info.Sample != desc.Depth && start%info.Bytes != 0:
		return fmt.Errorf("the texels of %q cannot start at byte %d of %s: they take a multiple of %d", texture.Resource.Name, start, buffer.span.Quoted(), info.Bytes)
	case row%store.RowAlignment == 0:
		c.add(op, texelCopy(buffer.Handle, start, region, row, rows))
	case info.Sample == desc.Depth:
		return c.copyPadded(op, buffer, region, row)
	default:
		for i := range rows * region.Size[2] {
			part := region
			part.Origin = [3]int{region.Origin[0], region.Origin[1] + i%rows*info.BlockHeight, region.Origin[2] + i/rows}
			part.Size = [3]int{region.Size[0], info.BlockHeight, 1}
			c.add(op, texelCopy(buffer.Handle, start+i*row, part, row, 1))
		}
	}
	return nil
}

// texelCopy describes a copy in either direction between a region and padded rows in a buffer.
func texelCopy(buffer driver.Handle, offset int, region driver.TextureRegion, row, rows int) driver.Copy {
	return driver.Copy{
		From: buffer, FromOffset: offset, ToTexture: region,
		FromTexture: region, To: buffer, ToOffset: offset,
		BytesPerRow: store.RoundUp(row, store.RowAlignment), RowsPerImage: rows,
	}
}

// copyPadded copies depth or stencil, which WebGPU takes only whole, by way of a buffer of padded rows.
func (c copier) copyPadded(op driver.Op, buffer side, region driver.TextureRegion, row int) error {
	if row%4 != 0 {
		return fmt.Errorf("a row of the texture has %d bytes, but WebGPU copies depth and stencil in whole groups of 4: change its width", row)
	}
	pitch, rows := store.RoundUp(row, store.RowAlignment), region.Size[1]*region.Size[2]
	padded, err := c.spareBuffer(pitch * rows)
	if err != nil {
		return err
	}
	whole := texelCopy(padded, 0, region, row, region.Size[1])
	if op == driver.CopyTextureToBuffer {
		c.add(op, whole)
	}
	for i := range rows {
		one := driver.Copy{From: padded, FromOffset: i * pitch, To: buffer.Handle, ToOffset: buffer.span.Offset + i*row, Size: row}
		if op == driver.CopyBufferToTexture {
			one.From, one.FromOffset, one.To, one.ToOffset = one.To, one.ToOffset, one.From, one.FromOffset
		}
		c.add(driver.CopyBuffer, one)
	}
	if op == driver.CopyBufferToTexture {
		c.add(op, whole)
	}
	return nil
}

// zero fills a buffer, or a texture that cannot be drawn to, with zeros.
func (c copier) zero() error {
	use := &c.step.Uses[0]
	m := c.Stores[use.Store]
	if c.pass != nil {
		return c.zeroSpan(c.side(0, c.pass.to))
	}
	if use.Resource.Buffer {
		c.clearBuffer(m.Handle, 0, m.Capacity)
		return nil
	}
	region := m.Region(use.View, use.Mip)
	row, rows := m.Rows(region)
	size := store.RoundUp(row, store.RowAlignment) * rows
	zeros, err := c.spareBuffer(size)
	if err != nil {
		return err
	}
	c.clearBuffer(zeros, 0, size)
	c.add(driver.CopyBufferToTexture, texelCopy(zeros, 0, region, row, rows))
	return nil
}

func (c copier) zeroSpan(to side) error {
	if err := to.span.Fits(to.size); err != nil {
		return err
	}
	all := store.Extent{From: to.span.Offset, To: to.span.Offset + to.span.LengthIn(to.size)}
	words := all.Words(to.size)
	if words.From < words.To {
		c.clearBuffer(to.Handle, words.From, store.RoundUp(words.To-words.From, 4))
	}
	var zeros [3]byte
	return cmp.Or(
		c.dev.WriteBytes(to.Handle, all.From, zeros[:words.From-all.From], c.add),
		c.dev.WriteBytes(to.Handle, words.To, zeros[:all.To-words.To], c.add))
}

func (c copier) clearBuffer(buffer driver.Handle, offset, size int) {
	c.list.Commands = append(c.list.Commands, driver.Command{Op: driver.ClearBuffer, Handle: buffer, Args: args{uint32(offset), uint32(size)}})
}

// spareBuffer returns a buffer of at least a size, for one step to copy through.
func (c copier) spareBuffer(size int) (driver.Handle, error) {
	if c.spare == nil || c.spare.Capacity < size {
		larger, err := c.dev.NewBufferMemory("copied rows", size, driver.BufferCopySrc|driver.BufferCopyDst)
		if err != nil {
			return 0, err
		}
		c.spare.Retire()
		c.spare = larger
	}
	return c.spare.Handle, nil
}
