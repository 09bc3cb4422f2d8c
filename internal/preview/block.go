package preview

import (
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// maxBlockSize is the most bytes that an input can have.
const maxBlockSize = 1 << 30

// A block is the memory of an input.
type block struct {
	key, name string
	data      []byte
	length    int // of its runtime-sized array
	fed       []fedMember
}

type fedMember struct {
	*member
	*feed
}

// update stores what is fed at a moment, and reports whether there is any.
func (b *block) update(m *moment) bool {
	for _, f := range b.fed {
		f.store(b.data, b.length, f.numbersFor(f.member, m))
	}
	return len(b.fed) > 0
}

// fill returns the memory of an input that has a type.
func (s *supplier) fill(in emit.Input) *block {
	members, complete := membersOf(in.Name, in.Type)
	if !complete {
		s.failf("`%s` has structs with over %d members in all", in.Name, maxMembers)
		return nil
	}
	length, size := 0, in.Type.Size
	if tail, found := tailOf(in.Type); found {
		length = s.lengthOf(in, members)
		size = max(size, tail.Head+length*tail.Stride)
	}
	return s.fillBlock(in, members, length, size)
}

func (s *supplier) fillBlock(in emit.Input, members []*member, length, size int) *block {
	b := &block{key: in.Key, name: in.Name, length: length}
	if size > maxBlockSize {
		s.failf("`%s` would take %d bytes, past the limit of %d", in.Name, size, maxBlockSize)
		return b
	}
	b.data = make([]byte, size)
	for _, m := range members {
		s.fillMember(b, m, s.written[in.Key])
	}
	return b
}

// tailOf returns where the runtime-sized array of a type starts, and its stride.
func tailOf(t *reflect.Type) (_ desc.Elements, found bool) {
	head := 0
	if t.Kind == reflect.Structure {
		last := t.Struct.Members[len(t.Struct.Members)-1]
		head, t = last.Offset, last.Type
	}
	return desc.Elements{Head: head, Stride: t.Stride}, t.Kind == reflect.Array && t.Len == 0
}

// lengthOf returns the length of an input's runtime-sized array: that which is given, or else the number of elements that have values.
func (s *supplier) lengthOf(in emit.Input, members []*member) (length int) {
	if setting := s.best(s.Lengths, []string{in.Name}); setting != nil {
		return int(setting.numbers[0])
	}
	length = s.elementsGiven(members)
	if length == 0 {
		s.lack(fmt.Sprintf("the length of %s (%v)", in.Name, in.Type), "give -length %s=COUNT, the values of its elements, or -input %[1]s=FILE", in.Name)
	}
	return length
}

// elementsGiven returns the number of elements of a runtime-sized array that settings have values for.
func (s *supplier) elementsGiven(members []*member) (count int) {
	for _, m := range members {
		if setting := s.settingFor(m); setting != nil && m.runtimeSized() {
			count = max(count, 1, len(setting.numbers)/m.numbers(1))
		}
	}
	return count
}

// fillMember gives a member its own setting, or else what is fed to its name, or else the setting of a struct
// around it. In an input that the frame writes, nothing is fed, and the rest start as zeros.
func (s *supplier) fillMember(b *block, m *member, written bool) {
	setting, around := s.settingFor(m), s.settingAround(m)
	if setting == nil {
		if f := feedFor(m); f != nil && !written {
			b.fed = append(b.fed, fedMember{m, f})
			return
		}
		setting = around
		if setting != nil && len(setting.numbers) != 1 {
			s.failf("%v: a struct takes one number, for all of its members that have no value of their own, such as `%s`", setting, m.name())
			return
		}
	}
	switch {
	case setting == nil && !written:
		s.lack(fmt.Sprintf("%s (%s)", m.name(), m.wgsl), "give -set %s=%s%s", m.name(), strings.Repeat(",N", m.components())[1:], m.otherwise())
	case setting == nil:
	case setting.numbers != nil:
		if s.checkCount(setting, m, b.length) && s.checkNumbers(setting, m) {
			m.store(b.data, b.length, setting.numbers)
		}
	case written:
		s.failf("%v: `%s` takes only numbers, since the frame writes to it", setting, m.name())
	case setting.feed == nil || !setting.feed.suits(m):
		s.failf("%v: `%s` is %s, which %s does not suit", setting, m.name(), m.wgsl, setting.text)
	default:
		b.fed = append(b.fed, fedMember{m, setting.feed})
	}
}

// otherwise returns the end of the advice for a member that has no value.
func (m *member) otherwise() string {
	switch {
	case m.vertex && isFloat(m.scalar):
		return ", or what a mesh has, as in -set " + m.name() + "=position"
	case matrix.suits(m):
		return ", or a name that is fed, as in -set " + m.name() + "=view_projection"
	case len(m.path) > 1:
		return ", or -set " + m.path[0] + "=0 for all that have no value"
	}
	return ""
}

func (s *supplier) checkCount(setting *Setting, m *member, length int) bool {
	given, all := len(setting.numbers), m.numbers(length)
	if given == 1 || given == m.components() || given == all {
		return true
	}
	if all == m.components() {
		s.failf("%v: `%s` is %s, so it cannot take %d numbers", setting, m.name(), m.wgsl, given)
	} else {
		s.failf("%v: `%s` takes %d numbers for all of its elements, or %d for each to share, and not %d", setting, m.name(), all, m.components(), given)
	}
	return false
}

// ranges holds the least and the greatest value of each scalar.
var ranges = map[desc.Scalar][2]float64{
	desc.Bool: {0, 1}, desc.I32: {math.MinInt32, math.MaxInt32}, desc.U32: {0, math.MaxUint32},
	desc.F16: {-65504, 65504}, desc.F32: {-math.MaxFloat32, math.MaxFloat32},
}

func isFloat(scalar desc.Scalar) bool { return scalar == desc.F32 || scalar == desc.F16 }

func (s *supplier) checkNumbers(setting *Setting, m *member) bool {
	for _, n := range setting.numbers {
		if limits := ranges[m.scalar]; n < limits[0] || n > limits[1] || !isFloat(m.scalar) && n != math.Trunc(n) {
			s.failf("%v: `%s` holds %s, which %v is not", setting, m.name(), m.scalar, n)
			return false
		}
	}
	return true
}

// readBuffer returns the bytes of a file, which must be those of a whole value of the input's type.
func (s *supplier) readBuffer(in emit.Input, file *Setting) *block {
	data, err := readFile(file.text)
	if err != nil {
		s.failf("%v: %w", file, err)
		return nil
	}
	if t := in.Type; t != nil {
		switch tail, found := tailOf(t); {
		case !t.RuntimeSized() && len(data) != t.Size:
			s.failf("%v: the file has %d bytes, but `%s` is %v, which has %d", file, len(data), in.Name, t, t.Size)
		case found && (len(data) < tail.Head+tail.Stride || (len(data)-tail.Head)%tail.Stride != 0):
			s.failf("%v: the file has %d bytes, but `%s` is %v, which has %d and then %d for each element", file, len(data), in.Name, t, tail.Head, tail.Stride)
		}
	}
	return &block{key: in.Key, name: in.Name, data: data}
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxBlockSize:
		return nil, fmt.Errorf("it has %d bytes, past the limit of %d", info.Size(), maxBlockSize)
	}
	return os.ReadFile(path)
}
