package inspect

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// An edit never stays in the program's buffer. It is copied in before each pass that binds that as a uniform,
// and the program's bytes are put back after the pass. So no write undoes an edit, and releasing one loses no write.

// edit is a value that one member of a uniform buffer is held at.
type edit struct {
	Buffer string   `json:"name"`
	Path   string   `json:"path"`
	Type   string   `json:"type"`
	Value  []number `json:"value"`
	Go     string   `json:"go"`

	data []byte
	// WebGPU copies whole groups of 4 bytes, so an edit of an f16 must also write the
	// f16 before or after it. These keep what those neighbours were at the time of the edit.
	before, after [2]byte
}

func (s *Server) edit(q *query) (edit, error) {
	name, path, value := q.text("name", ""), q.text("path", ""), q.text("value", "")
	if err := q.err(); err != nil {
		return edit{}, err
	}
	return withSurvey(q.ctx, s, func(known *survey) (edit, error) {
		buffer, f, err := s.fieldOf(known, name, path)
		switch {
		case err != nil:
			return edit{}, err
		case buffer.Kind != "uniform":
			return edit{}, fmt.Errorf("%q is no uniform buffer, so it cannot be edited", name)
		case f.t.Kind == reflect.Structure || f.t.Kind == reflect.Array:
			return edit{}, fmt.Errorf("give the path of a scalar, a vector or a matrix in %s", f.t)
		case buffer.bound.memory != nil && buffer.bound.memory.Borrowed:
			return edit{}, fmt.Errorf("%q is imported, and so may lack the usages for editing it", name)
		}
		data, err := f.encode(value)
		if err != nil {
			return edit{}, err
		}
		e := edit{Buffer: name, Path: f.path, Type: f.t.String(), Value: f.decode(data), Go: goStatement(buffer, f, data), data: data}
		if words := wordsAround(f.offset, len(data)); words.To-words.From > len(data) {
			now, err := s.readBuffer(q.ctx, buffer, nil, words)
			if err != nil {
				return edit{}, err
			}
			copy(e.before[:], now.data)
			copy(e.after[:], now.data[min(f.offset+len(data)-words.From, len(now.data)):])
		}
		s.replaceEdits(func(other edit) bool { return other.Buffer == name && other.Path == f.path }, e)
		return e, nil
	})
}

func wordsAround(offset, size int) store.Extent {
	return store.Extent{From: offset &^ 3, To: store.RoundUp(offset+size, 4)}
}

// release gives up the edits that have a name and a path. What is left out matches all.
func (s *Server) release(q *query) (status, error) {
	name, path := q.text("name", ""), q.text("path", "")
	if err := q.err(); err != nil {
		return status{}, err
	}
	s.replaceEdits(func(e edit) bool { return (name == "" || e.Buffer == name) && (path == "" || e.Path == path) })
	return s.status(q)
}

func (s *Server) replaceEdits(goes func(edit) bool, added ...edit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.edits = append(slices.DeleteFunc(slices.Clone(s.edits), goes), added...)
	s.arm()
}

// placedEdit is an edit with the offset that its member has now.
type placedEdit struct {
	edit
	offset int
}

// resolve returns the edits of a buffer. It leaves out those whose member a new frame lacks, or has with another type.
func (s *shaders) resolve(edits []edit, buffer *resource) (placed []placedEdit) {
	for _, e := range edits {
		if e.Buffer != buffer.Name || buffer.Kind != "uniform" {
			continue
		}
		t, err := s.typeOf(buffer.bound)
		if err != nil {
			return nil
		}
		if f, err := find(t, e.Path); err == nil && f.t.String() == e.Type {
			placed = append(placed, placedEdit{e, f.offset})
		}
	}
	return placed
}

// patch is the edits of one buffer, for one rendering.
type patch struct {
	// The first half of memory has the edits at their offsets. The second keeps the program's bytes during a pass.
	memory *store.Memory
	half   int
	words  []store.Extent
}

type patches map[resourceKey]patch

func (w *watcher) newPatches() (patches, error) {
	all := patches{}
	for key, buffer := range w.survey.byKey {
		placed := w.shaders.resolve(w.edits, buffer)
		if placed == nil {
			continue
		}
		var p patch
		for _, e := range placed {
			words := wordsAround(e.offset, len(e.data))
			p.words, p.half = append(p.words, words), max(p.half, words.To)
		}
		image := bufferPart{data: make([]byte, p.half)}
		for i, e := range placed {
			image.overlay(p.words[i].From, e.before[:e.offset-p.words[i].From])
			image.overlay(e.offset+len(e.data), e.after[:p.words[i].To-e.offset-len(e.data)])
		}
		for _, e := range placed {
			image.overlay(e.offset, e.data)
		}
		var err error
		p.memory, err = w.dev.NewBufferMemory("edited uniforms", 2*p.half, driver.BufferCopySrc|driver.BufferCopyDst)
		if err != nil {
			return all, err
		}
		all[key] = p
		if err := w.dev.Driver.WriteBuffer(driver.Write{Buffer: p.memory.Handle, Data: image.data}); err != nil {
			return all, err
		}
	}
	return all, nil
}

func (all patches) retire() {
	for _, p := range all {
		p.memory.Retire()
	}
}

// around returns the copies that come before a step's pass, and after it.
func (all patches) around(in record.Input, s step) (before, after []driver.Copy) {
	var edits []driver.Copy
	for _, b := range s.bound {
		p, ok := all[resourceKey{object: b.with.Object, offset: b.with.Offset}]
		if !ok || b.Type != desc.Uniform {
			continue
		}
		m := b.memory
		for _, use := range s.Uses {
			if use.Resource == &b.with.Resource && b.with.Owner != nil {
				m = in.Stores[use.Store]
			}
		}
		for _, words := range p.words {
			at, size := b.with.Offset+words.From, words.To-words.From
			if m == nil || m.Borrowed || at+size > m.Capacity {
				continue
			}
			before = append(before, driver.Copy{From: m.Handle, FromOffset: at, To: p.memory.Handle, ToOffset: p.half + words.From, Size: size})
			edits = append(edits, driver.Copy{From: p.memory.Handle, FromOffset: words.From, To: m.Handle, ToOffset: at, Size: size})
			after = append(after, driver.Copy{From: p.memory.Handle, FromOffset: p.half + words.From, To: m.Handle, ToOffset: at, Size: size})
		}
	}
	return append(before, edits...), after
}
