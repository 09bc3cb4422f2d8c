package runtime

import (
	"context"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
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

func (s span) Err() error {
	if err := s.usable(); err != nil {
		return err
	}
	return s.checkBounds(s.size)
}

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
	o := newBufferObject(s.dev, s.Name, 0)
	o.err = err
	return span{object: o}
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

func (s span) read(ctx context.Context) ([]byte, error) {
	pending, err := s.startRead()
	if err != nil {
		return nil, err
	}
	return pending.wait(ctx)
}

func (s span) startRead() (*download, error) {
	m, end, err := s.pinned()
	if err != nil {
		return nil, err
	}
	defer s.dev.unpin()
	if err := s.checkBounds(end); err != nil {
		return nil, err
	}
	if s.count != toEnd {
		end = s.offset + s.count
	}
	return s.dev.startBytes(m, s.Name, s.offset, end)
}
