package inspect

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// shaders finds the WGSL types of bindings, in the sources that the device runs.
type shaders struct {
	mu     sync.Mutex
	parsed map[string]*reflect.Module // by source
}

// maxParsed bounds what a long session of reloads leaves behind.
const maxParsed = 256

func (s *shaders) parse(m *desc.Module) (*reflect.Module, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.parsed[m.Source]; known != nil {
		return known, nil
	}
	parsed, err := reflect.Parse(m.Path, []byte(m.Source))
	if err != nil {
		return nil, err
	}
	if s.parsed == nil || len(s.parsed) == maxParsed {
		s.parsed = map[string]*reflect.Module{}
	}
	s.parsed[m.Source] = parsed
	return parsed, nil
}

// wordsType is the type of a buffer that no shader gives one.
func wordsType() *reflect.Type {
	return &reflect.Type{Kind: reflect.Array, Size: 4, Stride: 4, Elem: &reflect.Type{Kind: reflect.U32, Size: 4}}
}

// typeOf returns the type that a shader declares for what it binds, which may be nil.
func (s *shaders) typeOf(b *bound) (*reflect.Type, error) {
	if b == nil {
		return wordsType(), nil
	}
	group := slices.IndexFunc(b.pipeline.Groups, func(g *desc.GroupLayout) bool {
		return g != nil && slices.ContainsFunc(g.Bindings, func(other desc.Binding) bool {
			return other.Number == b.Number && other.Name == b.Name && other.At == b.At
		})
	})
	for _, stage := range b.pipeline.Stages() {
		module, err := s.parse(stage.Module)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(module.EntryPoints, func(e *reflect.EntryPoint) bool { return e.Name == stage.Entry })
		if at < 0 {
			continue
		}
		for _, used := range module.EntryPoints[at].Bindings {
			if used.Group == group && used.Binding == b.Number && used.Type.Kind != reflect.Buffer {
				return used.Type, nil
			}
		}
	}
	return wordsType(), nil
}

// field is a part of a buffer's type.
type field struct {
	path   string // from the buffer, such as "lights[2].color"
	t      *reflect.Type
	offset int
}

func (f field) member(m *reflect.Member) field {
	return field{strings.TrimPrefix(f.path+"."+m.Name, "."), m.Type, f.offset + m.Offset}
}

func (f field) element(i int) field {
	return field{f.path + "[" + strconv.Itoa(i) + "]", f.t.Elem, f.offset + i*f.t.Stride}
}

// lengthIn returns the length of an array in a buffer of a size.
func (f field) lengthIn(size int) int {
	if f.t.Len > 0 {
		return f.t.Len
	}
	return max(0, size-f.offset) / f.t.Stride
}

// maxOffset is past the end of any buffer.
const maxOffset = 1<<31 - 1

// find returns the part of a type at a path.
func find(t *reflect.Type, path string) (field, error) {
	f := field{t: t}
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(path, "[", ".["), func(r rune) bool { return r == '.' }) {
		next, ok := f.child(part)
		if !ok {
			return f, notFound("the path %q leads nowhere: %s has no %s", path, f.t, part)
		}
		f = next
	}
	return f, nil
}

func (f field) child(part string) (field, bool) {
	switch f.t.Kind {
	case reflect.Structure:
		members := f.t.Struct.Members
		if at := slices.IndexFunc(members, func(m *reflect.Member) bool { return m.Name == part }); at >= 0 {
			return f.member(members[at]), true
		}
	case reflect.Array:
		var i int
		if _, err := fmt.Sscanf(part, "[%d]", &i); err == nil && i >= 0 && i < f.lengthIn(maxOffset) {
			return f.element(i), true
		}
	}
	return f, false
}

// maxInline is the size in bytes of the longest array that is shown in place. A longer one is a table of its own.
const maxInline = 256

func (f field) isTable() bool {
	return f.t.Kind == reflect.Array && (f.t.Len == 0 || f.t.Len > 16 || f.t.Size > maxInline)
}

// leaves yields the scalars, vectors, matrices and tables that a field is made of.
func (f field) leaves() iter.Seq[field] {
	return func(yield func(field) bool) { f.walk(yield) }
}

func (f field) walk(yield func(field) bool) bool {
	switch {
	case f.t.Kind == reflect.Structure:
		return !slices.ContainsFunc(f.t.Struct.Members, func(m *reflect.Member) bool { return !f.member(m).walk(yield) })
	case f.t.Kind == reflect.Array && !f.isTable():
		for i := range f.t.Len {
			if !f.element(i).walk(yield) {
				return false
			}
		}
		return true
	}
	return yield(f)
}

// scalars returns the scalar of a leaf that is no table, and where in it each is. A matrix goes column by column.
func (f field) scalars() (desc.Scalar, []int) {
	t, columns, rows := f.t, 1, 1
	if t.Kind == reflect.Atomic {
		t = t.Elem
	}
	stride := t.Stride
	switch t.Kind {
	case reflect.Vector:
		rows, t = t.Len, t.Elem
	case reflect.Matrix:
		columns, rows, t = t.Columns, t.Rows, t.Elem
	}
	offsets := make([]int, columns*rows)
	for i := range offsets {
		offsets[i] = i/rows*stride + i%rows*t.Size
	}
	return desc.Scalar(t.Kind), offsets
}

// decode returns the numbers of a leaf, from bytes that start with it.
func (f field) decode(data []byte) (numbers []number) {
	scalar, offsets := f.scalars()
	for _, at := range offsets {
		numbers = append(numbers, number{format.LoadScalar(data[at:], scalar), scalar})
	}
	return numbers
}

// encode returns the bytes of a leaf, from its numbers with commas between them.
func (f field) encode(text string) ([]byte, error) {
	scalar, offsets := f.scalars()
	texts := strings.Split(text, ",")
	if len(texts) != len(offsets) {
		return nil, fmt.Errorf("the value has %d numbers, but %s takes %d", len(texts), f.t, len(offsets))
	}
	data := make([]byte, f.t.Size)
	for i, at := range offsets {
		if err := encodeNumber(data[at:], scalar, strings.TrimSpace(texts[i])); err != nil {
			return nil, err
		}
	}
	return data, nil
}
