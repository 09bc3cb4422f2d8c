package runtime

import (
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// In an indirect draw, lavapipe (Mesa 22.3) reads indices from the start of
// their buffer, whatever offset they were bound at. There, such a draw gets a
// copy of them that does start a buffer.

// movedIndices is that copy for a mesh.
type movedIndices struct {
	buffer span
	scope  uint64 // in which it was last made
	placement
}

// indirectPlacement returns how to bind a mesh that has been checked, for an indirect draw.
func (r *recorder) indirectPlacement(m *meshData) *placement {
	from := m.exact.indices
	if from.offset == 0 || from.offset%4 != 0 || m.indices.memory.borrowed || !r.dev.info.Quirks.Has(desc.IndirectIgnoresIndexOffset) {
		return &m.exact
	}
	if m.moved == nil {
		m.moved = &movedIndices{}
	}
	moved, size := m.moved, roundUp(int(from.size), 4)
	if moved.scope == r.scope {
		return &moved.placement
	}
	if moved.buffer.length() != size {
		moved.buffer.close()
		moved.buffer = newBuffer(r.dev, contentsOf[struct{}, uint32](), "indices of an indirect draw", size)
	}
	if err := moved.buffer.Err(); err != nil {
		r.fail(err)
		return &m.exact
	}
	to := moved.buffer.memory.handle
	r.copy(driver.CopyBuffer, driver.Copy{From: from.handle, FromOffset: int(from.offset), To: to, Size: size})
	moved.scope, moved.placement = r.scope, m.exact
	moved.indices = bufferRange{handle: to, size: from.size}
	return &moved.placement
}
