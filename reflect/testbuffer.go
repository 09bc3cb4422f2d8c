package reflect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

const (
	lengthDirective = "length"
	// maxTestBuffer is WebGPU's default for maxStorageBufferBindingSize, so that a test runs on any device.
	maxTestBuffer = 128 << 20
)

// addTestBuffers works out the buffers of a test, from the bindings that it uses and its length directives.
func (m *Module) addTestBuffers(e *EntryPoint, bindings []*Binding) Diagnostics {
	lengths, faults := lengthsOf(e, bindings)
	if faults != nil {
		return faults
	}
	var buffers []desc.TestBuffer
	for _, b := range bindings {
		size, declared := sizeWith(b.Type, lengths[b.Name]), m.printing.folder.Unedited(b.Pos)
		switch {
		case b.Space != Storage:
			faults.Errorf(e.Pos, "`%s` uses the binding `%s`, but a test can fill only buffers", e.Name, b.Name).
				Notef(declared, "declared here").Helpf("test a function that takes the values as parameters")
		case b.Type.RuntimeSized() && lengths[b.Name] == 0:
			faults.Errorf(e.Pos, "`%s` uses `%s`, which has no length", e.Name, b.Name).
				Notef(declared, "declared here").Helpf("put a line such as //wgslgen:length %s=64 above the test", b.Name)
		case size > maxTestBuffer:
			faults.Errorf(e.Pos, "`%s` would take %d bytes, and a buffer of a test has at most %d", b.Name, size, maxTestBuffer)
		case size < int64(b.MinSize) || size%4 != 0:
			faults.Errorf(e.Pos, "`%s` would take %d bytes, but WebGPU binds a multiple of 4, and for its type at least %d", b.Name, size, b.MinSize).
				Helpf("give it a greater length")
		}
		buffers = append(buffers, desc.TestBuffer{Name: b.Name, Group: b.Group, Binding: b.Binding, Size: int(size)})
	}
	slices.SortFunc(buffers, func(a, b desc.TestBuffer) int { return cmp.Or(a.Group-b.Group, a.Binding-b.Binding) })
	if m.testBuffers == nil {
		m.testBuffers = map[*EntryPoint][]desc.TestBuffer{}
	}
	m.testBuffers[e] = buffers
	return faults
}

// lengthsOf returns the lengths that a test's directives give, by the names of bindings.
func lengthsOf(e *EntryPoint, bindings []*Binding) (lengths map[string]int64, faults Diagnostics) {
	lengths = map[string]int64{}
	for _, d := range e.Directives {
		if d.Name != lengthDirective {
			continue
		}
		for argument := range strings.FieldsSeq(d.Args) {
			name, count, _ := strings.Cut(argument, "=")
			length, err := strconv.ParseInt(count, 10, 32)
			switch {
			case err != nil || length < 1:
				faults.Errorf(d.Pos, "`%s` is not a name with a length of 1 or more", argument).Helpf("write it as in //wgslgen:length input=64 output=8")
			case !slices.ContainsFunc(bindings, func(b *Binding) bool { return b.Name == name && b.Type.RuntimeSized() }):
				faults.Errorf(d.Pos, "`%s` uses no runtime-sized buffer named `%s`", e.Name, name)
			case lengths[name] != 0:
				faults.Errorf(d.Pos, "`%s` has a length already", name)
			}
			lengths[name] = length
		}
	}
	return lengths, faults
}

// sizeWith returns the bytes of a type whose runtime-sized part, if it has one, has a length.
func sizeWith(t *Type, length int64) int64 {
	switch {
	case !t.RuntimeSized():
		return int64(t.Size+3) &^ 3
	case t.Kind == Structure:
		last := t.Struct.Members[len(t.Struct.Members)-1]
		return int64(last.Offset) + sizeWith(last.Type, length)
	case t.Kind == Buffer:
		return length
	}
	return length * int64(t.Stride)
}
