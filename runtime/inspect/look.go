package inspect

import (
	"context"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// look reads one image of a texture, or some bytes of a buffer, at a place in a rendering.
type look struct {
	frame.Probe
	span store.Span // of a texture, only the object

	view plan.View    // of a texture
	part store.Extent // of a buffer: the bytes to read, which may run past the span's end

	// The rendering sets the rest.
	memory   *store.Memory
	length   int // of the span
	download *readback.Download
}

// reach notes the object's state, when the recording has come to the look's place.
func (l *look) reach() { l.memory, l.length = l.span.Memory(), l.span.Length() }

// start starts to read, when the commands before the look's place have been submitted.
func (l *look) start(w *watcher, in record.Input) (*readback.Download, error) {
	m := l.memory
	if uses := l.Step.Uses; len(uses) > 0 {
		m, l.view.Plane = in.Stores[uses[0].Store], uses[0].Plane
	}
	switch {
	case m == nil:
		return nil, frame.ErrStale
	case !l.span.Buffer:
		return w.dev.Reader.Texture(w.dev.Alive, m, l.view, readback.AsFloats)
	case m.Borrowed:
		return nil, fmt.Errorf("%q is imported, and so may lack the usage for reading it", l.span.Label())
	}
	to := min(l.span.Offset+min(l.part.To, l.length), m.Capacity)
	return w.dev.Reader.Buffer(m, l.span.Label(), min(l.span.Offset+l.part.From, to), to)
}

// read makes a look in the next rendering, after a pass or else at its end, and waits for the bytes.
func (s *Server) read(ctx context.Context, l *look, after *pass) ([]byte, *survey, error) {
	where := "at the frame's end"
	if after != nil {
		l.After, where = after.declared, fmt.Sprintf("after pass %d", after.Number)
	}
	seen, err := s.render(ctx, &request{look: l})
	if err != nil {
		return nil, nil, err
	}
	if _, ok := errors.AsType[plan.Errors](l.Err); ok && l.span.Forbidden&driver.TextureSampled == 0 {
		what := fmt.Sprintf("%q", l.span.Label())
		if l.view.Mip > 0 || l.view.Layer > 0 {
			what = fmt.Sprintf("mip level %d, layer %d of %s", l.view.Mip, l.view.Layer, what)
		}
		l.Err = fmt.Errorf("%s holds nothing %s, as no pass has written it by then", what, where)
	}
	if l.Err != nil {
		return nil, nil, l.Err
	}
	// It waits even if the client has gone. A cancelled read would lose its staging buffer, which the next look can use.
	data, err := l.download.Bytes(s.alive)
	return data, seen, err
}
