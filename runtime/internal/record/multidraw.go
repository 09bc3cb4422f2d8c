package record

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Draws with nothing set between them can be one multi-draw, with their arguments in a buffer.
// wgpu checks those on the GPU, which costs each pass as much as some hundreds of draws do.
const (
	minMultiDraw = 4   // draws
	minSaving    = 512 // draws of a segment
)

// multiDrawer turns the draws of segments that are not bundled into multi-draws.
type multiDrawer struct {
	able      bool
	arguments *arena.Arena
	words     []uint32
}

func newMultiDrawer(d *Device) multiDrawer {
	return multiDrawer{
		able:      d.Off&MultiDraw == 0 && d.Info.MultiDraw == driver.MultiDrawOneCall && d.Info.Has("indirect-first-instance"),
		arguments: arena.New(d.Device, "arguments of draws"),
	}
}

// leadingDraws counts the direct draws of one kind that some commands start with.
func leadingDraws(commands []driver.Command) (count int) {
	op := commands[0].Op
	for (op == driver.Draw || op == driver.DrawIndexed) && count < len(commands) && commands[count].Op == op {
		count++
	}
	return count
}

// pays reports whether multi-draws would make a segment cheaper.
func (m *multiDrawer) pays(segment []driver.Command, quirks desc.Quirks) bool {
	if !m.able || len(segment) < minSaving {
		return false
	}
	saved := 0
	for len(segment) > 0 {
		if c := &segment[0]; c.Op == driver.SetIndexBuffer && c.Args[0] != 0 && quirks.Has(desc.IndirectIgnoresIndexOffset) {
			return false
		}
		count := max(1, leadingDraws(segment))
		segment = segment[count:]
		if count >= minMultiDraw {
			saved += count - 1
		}
	}
	return saved >= minSaving
}

// append adds a segment to a pass's body.
func (m *multiDrawer) append(body, segment []driver.Command) ([]driver.Command, error) {
	for len(segment) > 0 {
		count := max(1, leadingDraws(segment))
		draws := segment[:count]
		segment = segment[count:]
		if count < minMultiDraw {
			body = append(body, draws...)
			continue
		}
		op, words := driver.DrawIndirect, plainArgsSize/4
		if draws[0].Op == driver.DrawIndexed {
			op, words = driver.DrawIndexedIndirect, indexedArgsSize/4
		}
		m.words = slices.Grow(m.words[:0], count*words+1)[:count*words+1]
		for i := range draws { // a command's arguments are in the order of a buffer's
			*(*[5]uint32)(m.words[i*words:]) = [5]uint32(draws[i].Args[:])
		}
		at, err := m.arguments.Put(store.SliceBytes(m.words[:count*words]), 4)
		if err != nil {
			return body, err
		}
		body = append(body, driver.Command{Op: op, Handle: at.Chunk.Handle, Args: args{uint32(at.Offset), uint32(count)}})
	}
	return body, nil
}
