package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// WebGPU binds whole words, and room for at least one element. So the binding of a
// short array, or of one of f16, is padded, and an empty array is bound as a placeholder.
// A shader that could tell runs in the form desc.ExactLengths, which is given the padding.

// errPadded says that a group needs the form desc.ExactLengths.
var errPadded = errors.New("the group is padded")

// bindingSize returns how many bytes are bound for a buffer of a size.
func bindingSize(b *desc.Binding, size int) int { return store.RoundUp(max(size, b.MinSize, 1), 4) }

// padding returns the number of elements that a binding adds to an array of a size.
func (with *Binding) padding(b *desc.Binding, size int) int {
	if bound := bindingSize(b, size); bound != size && b.Type != desc.Uniform {
		return (bound-with.Head)/with.Stride - (size-with.Head)/with.Stride
	}
	return 0
}

// room is the size of the buffer that a binding is a part of, and that of its memory.
type room struct{ size, capacity int }

// useBinding is useBuffer for a binding. An empty one uses no bytes, so it conflicts with no other.
func (u *usage) useBinding(s store.Span, writes bool) (bufferRange, room, error) {
	noted, err := u.use(s.Object, writes)
	if err != nil {
		return bufferRange{}, room{}, err
	}
	if s.LengthIn(noted.Size) == 0 {
		return bufferRange{}, room{}, s.Fits(noted.Size)
	}
	r := room{noted.Size, noted.Size}
	if noted.Memory != nil {
		r.capacity = noted.Memory.Capacity
	}
	bound, err := u.useBuffer(s, writes)
	return bound, r, err
}

// checkPadding checks that the bytes which fill up a short array's binding are there, and that no write can harm them.
func (with *Binding) checkPadding(b *desc.Binding, size int, r room) error {
	end := with.Offset + size
	switch {
	case store.RoundUp(size, 4) >= b.MinSize && size > with.Head:
		return nil
	case with.Offset+bindingSize(b, size) > r.capacity:
		return fmt.Errorf("%v: the binding %q takes at least %d bytes, but %s has %d", b.At, b.Name, b.MinSize, with.Quoted(), size)
	case b.Writes() && end < r.size:
		return fmt.Errorf("%v: the binding %q takes at least %d bytes, so a write could pass this view of %d and reach the rest of %s: give it a buffer of its own",
			b.At, b.Name, b.MinSize, size, with.Quoted())
	}
	return nil
}

// notePadding notes the padding of a binding of the group that is being resolved.
func notePadding(r *Recorder, b *desc.Binding, elements int) {
	if elements > 0 {
		r.padding = binary.LittleEndian.AppendUint32(r.padding, uint32(b.Number%desc.PaddingLength))
		r.padding = binary.LittleEndian.AppendUint32(r.padding, uint32(elements))
	}
}

// fixtures holds the small buffers that a device makes for padded bindings. They are few, and never change.
type fixtures struct {
	mu           sync.Mutex
	tables       map[string]*store.Memory // by Recorder.padding
	placeholders map[placeholder]*store.Memory
}

// placeholder is what an empty array is bound as. Each binding that can write has its own, as two may not overlap.
type placeholder struct {
	size   int
	writes bool
	slot   desc.Slot
}

func paddingEntry(r *Recorder, _ *liveGroup) (driver.GroupEntry, error) {
	f := &r.dev.fixtures
	f.mu.Lock()
	defer f.mu.Unlock()
	m := f.tables[string(r.padding)]
	if m == nil {
		table := make([]byte, 4*desc.PaddingLength)
		for pair := range slices.Chunk(r.padding, 8) {
			copy(table[4*binary.LittleEndian.Uint32(pair):], pair[4:])
		}
		var err error
		m, err = r.dev.NewBufferMemory("padding", len(table), driver.BufferUniform|driver.BufferCopyDst)
		if err != nil {
			return driver.GroupEntry{}, err
		}
		if err := r.dev.Driver.WriteBuffer(driver.Write{Buffer: m.Handle, Data: table}); err != nil {
			m.Retire()
			return driver.GroupEntry{}, err
		}
		f.tables[string(r.padding)] = m
	}
	return driver.GroupEntry{Kind: driver.KindBuffer, Handle: m.Handle, Size: m.Capacity}, nil
}

func (d *Device) placeholderEntry(group int, b *desc.Binding) (driver.GroupEntry, error) {
	key := placeholder{size: bindingSize(b, 0)}
	if b.Writes() {
		key.writes, key.slot = true, desc.Slot{Group: group, Binding: b.Number}
	}
	f := &d.fixtures
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.placeholders[key] == nil {
		m, err := d.NewBufferMemory("empty array", key.size, driver.BufferStorage)
		if err != nil {
			return driver.GroupEntry{}, err
		}
		f.placeholders[key] = m
	}
	return driver.GroupEntry{Kind: driver.KindBuffer, Handle: f.placeholders[key].Handle, Size: key.size}, nil
}

// paddingBindings returns a table of padding for each group that has storage buffers.
func (l *livePipeline) paddingBindings() (list []hidden) {
	for i, group := range l.planned.Groups {
		table := desc.Binding{Name: "for the exact lengths of its arrays", Number: desc.PaddingBinding, Type: desc.Uniform, MinSize: 4 * desc.PaddingLength}
		for j := 0; group != nil && j < len(group.Bindings); j++ {
			if b := &group.Bindings[j]; b.Type.IsBuffer() && b.Type != desc.Uniform {
				table.Visibility |= b.Visibility
			}
		}
		if table.Visibility != 0 {
			list = append(list, hidden{pipeline.Hidden{Group: i, Binding: table}, paddingEntry})
		}
	}
	return list
}

// foreseePadding returns desc.ExactLengths if an array that the pipeline was made with is padded now, or would be with one more element.
func (l *livePipeline) foreseePadding() desc.Forms {
	for _, m := range l.declared.groups {
		for i := 0; m != nil && i < len(m.bindings); i++ {
			b, with := &m.layout.Bindings[i], &m.bindings[i]
			if with.Object != nil && with.Buffer && (with.padding(b, with.Length()) > 0 || with.padding(b, with.Length()+with.Stride) > 0) {
				return l.offered & desc.ExactLengths
			}
		}
	}
	return 0
}
