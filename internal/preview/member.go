package preview

import (
	"iter"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A member is a number, a vector or a matrix in an input. One that lies in arrays stands for that in each of their elements.
type member struct {
	path   []string // the input's name, and then those of struct members
	wgsl   string   // its type
	vertex bool     // it is a vertex input
	offset int
	arrays []array // the outermost first

	scalar        desc.Scalar
	columns, rows int // a vector is one column
	columnStride  int
}

// An array has no length if it is runtime-sized.
type array struct{ length, stride int }

func (m *member) name() string { return strings.Join(m.path, ".") }

func (m *member) components() int { return m.columns * m.rows }

// maxMembers is the most members that an input can have. Nested structs can have very many in a few lines.
const maxMembers = 1 << 14

// membersOf returns the members of an input, and whether that is all of them.
func membersOf(name string, t *reflect.Type) (members []*member, complete bool) {
	members = flatten(nil, member{path: []string{name}}, t)
	return members, len(members) <= maxMembers
}

// flatten adds the members of a type to a list.
func flatten(members []*member, m member, t *reflect.Type) []*member {
	m.wgsl, m.scalar, m.columns, m.rows = t.String(), desc.Scalar(t.Kind), 1, 1
	switch t.Kind {
	case reflect.Atomic:
		return flatten(members, m, t.Elem)
	case reflect.Array:
		m.arrays = append(slices.Clip(m.arrays), array{t.Len, t.Stride})
		return flatten(members, m, t.Elem)
	case reflect.Structure:
		for _, field := range t.Struct.Members {
			inner := m
			inner.path, inner.offset = append(slices.Clip(m.path), field.Name), m.offset+field.Offset
			members = flatten(members, inner, field.Type)
			if len(members) > maxMembers {
				break
			}
		}
		return members
	case reflect.Vector:
		m.scalar, m.rows = desc.Scalar(t.Elem.Kind), t.Len
	case reflect.Matrix:
		m.scalar, m.columns, m.rows, m.columnStride = desc.Scalar(t.Elem.Kind), t.Columns, t.Rows, t.Stride
	}
	if m.arrays != nil {
		m.wgsl += " in an array"
	}
	return append(members, &m)
}

// runtimeSized reports whether the member lies in a runtime-sized array.
func (m *member) runtimeSized() bool { return len(m.arrays) > 0 && m.arrays[0].length == 0 }

// numbers returns how many numbers the member stands for, if a runtime-sized array has some length.
func (m *member) numbers(length int) int {
	count := m.components()
	for _, a := range m.arrays {
		count *= a.lengthOr(length)
	}
	return count
}

func (a array) lengthOr(length int) int {
	if a.length == 0 {
		return length
	}
	return a.length
}

// offsets yields the offset of each of the member's numbers, in order.
func (m *member) offsets(length int) iter.Seq[int] {
	size := 4
	if m.scalar == desc.F16 {
		size = 2
	}
	levels := append(slices.Clone(m.arrays), array{m.columns, m.columnStride}, array{m.rows, size})
	return func(yield func(int) bool) {
		for n := range m.numbers(length) {
			offset := m.offset
			for _, level := range slices.Backward(levels) {
				count := level.lengthOr(length)
				offset, n = offset+n%count*level.stride, n/count
			}
			if !yield(offset) {
				return
			}
		}
	}
}

// store gives the member some numbers, which start again when they run out.
func (m *member) store(data []byte, length int, numbers []float64) {
	n := 0
	for offset := range m.offsets(length) {
		format.StoreScalar(data[offset:], m.scalar, numbers[n%len(numbers)])
		n++
	}
}
