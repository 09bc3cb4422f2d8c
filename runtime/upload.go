package runtime

import (
	"fmt"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// fill writes a new buffer's first contents. A failure stays with the buffer.
func (s span) fill(data []byte) {
	if s.err == nil {
		s.err = s.tryWrite(0, data)
	}
}

// write and replace leave their errors for Render.
func (s span) write(offset int, data []byte) { s.report(s.tryWrite(offset, data)) }
func (s span) replace(data []byte)           { s.report(s.tryReplace(data)) }

// bounce holds copies of values, so that callers' variables can stay on their stacks.
var bounce = sync.Pool{New: func() any { return new([]byte) }}

// writeCopy is write for data that must not escape.
func (s span) writeCopy(data []byte) {
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append((*held)[:0], data...)
	s.write(0, *held)
}

func (s span) tryWrite(offset int, data []byte) error {
	if err := s.Err(); err != nil {
		return err
	}
	if offset < 0 || offset+len(data) > s.length() {
		return fmt.Errorf("cannot write %d bytes at byte %d of %q, which has %d", len(data), max(offset, 0), s.Name, s.length())
	}
	if err := s.checkWords(s.offset+offset, len(data), s.size); err != nil || len(data) == 0 {
		return err
	}
	return s.upload(s.offset+offset, data)
}

// checkWords checks that WebGPU can make a write to a buffer of a size.
func (o *object) checkWords(offset, count, size int) error {
	if count > 0 && (offset%4 != 0 || count%4 != 0 && offset+count < size) {
		return fmt.Errorf("cannot write bytes %d to %d of %q: WebGPU writes whole groups of 4", offset, offset+count, o.Name)
	}
	return nil
}

// tryReplace is tryWrite from the span's start, and gives the buffer the length that takes.
func (s span) tryReplace(data []byte) error {
	if err := s.Err(); err != nil {
		return err
	}
	if len(data) == s.length() {
		return s.tryWrite(0, data)
	}
	if s.count != toEnd || s.graph != nil {
		return fmt.Errorf("cannot set %d bytes in a fixed part of %q that has %d", len(data), s.Name, s.length())
	}
	size := s.offset + len(data)
	if err := s.checkWords(s.offset, len(data), size); err != nil {
		return err
	}
	if err := s.resize(size, s.offset); err != nil {
		return err
	}
	return s.tryWrite(0, data)
}

// resize changes a buffer's length, keeping its first bytes. Its memory grows by doubling, and shrinks once it is mostly unused.
func (o *object) resize(size, keep int) error {
	r, err := o.recorderForWrite()
	if err != nil {
		return err
	}
	m, _, err := o.pinned()
	if err != nil {
		return err
	}
	d := o.dev
	defer d.unpin()
	if size > m.capacity || m.capacity > 1<<20 && size < m.capacity/8 {
		capacity := max(size, min(2*min(size, m.capacity), d.limit("maxBufferSize")))
		if m, err = o.move(r, m, capacity, roundUp(keep, 4)); err != nil {
			return err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	o.size = size
	if m != o.memory {
		o.setMemory(m, nil) // a Close from meanwhile waits for the pin, and then frees this
	}
	return nil
}

// move returns new memory that starts with the first bytes of a buffer's.
func (o *object) move(r *recorder, from *memory, capacity, keep int) (*memory, error) {
	d := o.dev
	to, err := d.newBufferMemory(o.Name, capacity, anyBufferUsage)
	if err != nil || keep == 0 {
		return to, err
	}
	c := driver.Copy{From: from.handle, To: to.handle, Size: keep}
	if r != nil {
		r.stage(o, stagedWrite{op: driver.CopyBuffer, copy: c})
	} else if err := d.copyNow(c); err != nil {
		d.freeLater(to)
		return nil, err
	}
	return to, nil
}

func (d *Device) copyNow(c driver.Copy) error {
	return d.driver.Submit(&driver.List{Commands: []driver.Command{{Op: driver.CopyBuffer}}, Copies: []driver.Copy{c}})
}

// upload writes to a buffer. The offset is a multiple of 4; the data is padded to one.
func (o *object) upload(offset int, data []byte) error {
	r, err := o.recorderForWrite()
	if err != nil {
		return err
	}
	m, _, err := o.pinned()
	if err != nil {
		return err
	}
	defer o.dev.unpin()
	if r != nil {
		return r.stageBuffer(o, m, offset, data)
	}
	if len(data)%4 != 0 {
		held := bounce.Get().(*[]byte)
		defer bounce.Put(held)
		*held = append(append((*held)[:0], data...), 0, 0, 0)
		data = (*held)[:roundUp(len(data), 4)]
	}
	return o.dev.driver.WriteBuffer(driver.Write{Buffer: m.handle, Offset: offset, Data: data})
}

// uploadTexture writes one mip level of a view from tightly packed rows.
func (o *object) uploadTexture(v plan.View, data []byte) error {
	r, err := o.recorderForWrite()
	if err != nil {
		return err
	}
	if v.Plane != plan.Current {
		return fmt.Errorf("the samples and the previous frame of %q cannot be written", o.Name)
	}
	if o.graph != nil {
		return r.uploadTarget(o, v, data)
	}
	m, _, err := o.pinned()
	if err != nil {
		return err
	}
	defer o.dev.unpin()
	return o.writeTexels(r, m, v, data)
}

// uploadTarget writes a graph's target, from the pass that uploads it.
func (r *recorder) uploadTarget(o *object, v plan.View, data []byte) error {
	declared := &r.step.Uses[0]
	m := r.frame.stores[declared.Store]
	v.Mips = 1
	if !declared.Contains(v.Within(m.texture).Range) {
		return fmt.Errorf("the write is to a mip level or a layer of %q that was not given to AddUpload", o.Name)
	}
	return o.writeTexels(r, m, v, data)
}

// writeTexels writes to a texture: within the frame if there is a recorder, and else at once.
func (o *object) writeTexels(r *recorder, m *memory, v plan.View, data []byte) error {
	region, err := m.copyRegion(v, true)
	if err != nil {
		return err
	}
	row, rows := m.rows(region)
	if size := row * rows * region.Size[2]; len(data) != size {
		return fmt.Errorf("cannot write %d bytes to %q: %d × %d × %d texels of %s take %d",
			len(data), o.Name, region.Size[0], region.Size[1], region.Size[2], o.Format, size)
	}
	if r != nil {
		return r.stageTexture(o, region, data, row)
	}
	return o.dev.driver.WriteTexture(region, data, row)
}
