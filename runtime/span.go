package runtime

import (
	"context"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// span is a run of bytes in a buffer: the typed buffers without their types.
type span struct {
	*object
	offset int
	count  int // or toEnd
}

const (
	toEnd   = -1 // as a span's count, it follows the buffer's length
	invalid = -2 // an offset or a size that is out of range
)

// Err returns why the buffer cannot be used, if so.
func (s span) Err() error {
	if err := s.usable(); err != nil {
		return err
	}
	return s.checkBounds(s.size)
}

// Close releases the buffer, for every view of it. Twice is harmless.
func (s span) Close() { s.close() }

// Handle returns the driver's buffer. It changes when an array grows.
func (s span) Handle() driver.Handle { return s.handle() }

func (o *object) handle() driver.Handle {
	m, _, err := o.pinned()
	if err != nil {
		return 0
	}
	o.dev.unpin()
	return m.handle
}

func (s span) bytes() span { return s }

func (s span) bind(head, stride int) binding {
	b := binding{span: s, head: head, stride: stride}
	if s.object != nil {
		b.view = plan.View{Resource: &s.Resource}
	}
	return b
}

func (s span) length() int {
	switch {
	case s.object == nil:
		return 0
	case s.count == toEnd:
		return max(0, s.size-s.offset)
	}
	return s.count
}

func (s span) checkBounds(size int) error {
	if end := s.offset + max(s.count, 0); end > size {
		return fmt.Errorf("a view of %q ends at byte %d, but the buffer has %d", s.Name, end, size)
	}
	return nil
}

// broken returns a span that reports err wherever it is used.
func (s span) broken(err error) span {
	return span{object: &object{Resource: plan.Resource{Name: s.Name, Buffer: true, Life: plan.Imported}, dev: s.dev, err: err}}
}

func (s span) part(offset, count int) span {
	if s.usable() != nil {
		return s
	}
	if offset < 0 || count < 0 || offset+count > s.length() {
		return s.broken(fmt.Errorf("a view of %d bytes at byte %d does not fit the %d bytes of %q", max(count, 0), max(offset, 0), s.length(), s.Name))
	}
	return span{s.object, s.offset + offset, count}
}

func (s span) from(offset int) span {
	if s.count == toEnd {
		return span{s.object, s.offset + offset, toEnd}
	}
	return s.part(offset, s.count-offset)
}

func (s span) wholeElements(head, stride int) span {
	if s.usable() == nil && (s.length() < head || (s.length()-head)%stride != 0) {
		return s.broken(fmt.Errorf("the %d bytes of %q are not %d bytes and then whole elements of %d", s.length(), s.Name, head, stride))
	}
	return s
}

// fill writes a new buffer's first contents. A failure stays with the buffer.
func (s span) fill(data []byte) {
	if s.err == nil {
		s.err = s.tryWrite(0, data)
	}
}

// write and replace leave their errors for Render.
func (s span) write(offset int, data []byte) { s.report(s.tryWrite(offset, data)) }

func (o *object) report(err error) {
	switch {
	case err == nil:
	case o == nil:
		strayFailure.CompareAndSwap(nil, &errStraySet)
	default:
		o.dev.fail(err)
	}
}

func (s span) tryWrite(offset int, data []byte) error {
	if err := s.Err(); err != nil {
		return err
	}
	if offset < 0 || offset+len(data) > s.length() {
		return fmt.Errorf("cannot write %d bytes at byte %d of %q, which has %d", len(data), max(offset, 0), s.Name, s.length())
	}
	offset += s.offset
	if len(data) == 0 {
		return nil
	}
	if offset%4 != 0 || len(data)%4 != 0 && offset+len(data) < s.size {
		return fmt.Errorf("cannot write bytes %d to %d of %q: WebGPU writes whole groups of 4", offset, offset+len(data), s.Name)
	}
	return s.upload(offset, data)
}

func (s span) replace(data []byte) {
	err := s.Err()
	if size := s.offset + len(data); err == nil && len(data) != s.length() {
		if s.count != toEnd || s.graph != nil {
			err = fmt.Errorf("cannot set %d bytes in a fixed part of %q that has %d", len(data), s.Name, s.length())
		} else {
			err = s.resize(size, s.offset)
		}
	}
	if err == nil {
		err = s.tryWrite(0, data)
	}
	s.report(err)
}

// resize changes a buffer's length, keeping its first bytes. Its memory grows by doubling, and shrinks once it is mostly unused.
func (o *object) resize(size, keep int) error {
	old, _, err := o.pinned()
	if err != nil {
		return err
	}
	d := o.dev
	defer d.unpin()
	r, err := o.recorderForWrite()
	if err != nil {
		return err
	}
	m := old
	if size > old.capacity || old.capacity > 1<<20 && size < old.capacity/8 {
		capacity := max(size, min(2*min(size, old.capacity), d.limit("maxBufferSize")))
		if m, err = d.newBufferMemory(o.Name, capacity, anyBufferUsage); err != nil {
			return err
		}
		if err := d.copyStart(r, old, m, roundUp(keep, 4)); err != nil {
			d.freeLater(m)
			return err
		}
		d.freeLater(old)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	o.memory, o.size = m, size
	if o.closed.Load() { // from another goroutine, meanwhile
		d.idle = append(d.idle, func() { d.free(m) })
	}
	return nil
}

// copyStart copies the first bytes of a buffer: at once, and again in order if a frame is using it.
func (d *Device) copyStart(r *recorder, from, to *memory, size int) error {
	if size == 0 {
		return nil
	}
	c := driver.Copy{From: from.handle, To: to.handle, Size: size}
	if r != nil {
		r.copy(driver.CopyBuffer, c)
	}
	return d.driver.Submit(&driver.List{Commands: []driver.Command{{Op: driver.CopyBuffer}}, Copies: []driver.Copy{c}})
}

func (s span) read(ctx context.Context) ([]byte, error) {
	m, end, err := s.pinned()
	if err != nil {
		return nil, err
	}
	var pending *download
	if err = s.checkBounds(end); err == nil {
		if s.count != toEnd {
			end = s.offset + s.count
		}
		pending, err = s.dev.startBytes(m, s.Name, s.offset, end)
	}
	if s.dev.unpin(); err != nil {
		return nil, err
	}
	return pending.wait(ctx)
}
