package diagnose

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// read returns some bytes of a buffer, as the steps so far have left them.
func (e *examiner) read(m *store.Memory, from, to int) []byte {
	if e.err != nil || m == nil || m.Borrowed || from >= to {
		return nil
	}
	return e.wait(e.dev.Reader.Buffer(m, "a buffer", from, to))
}

func (e *examiner) wait(pending *readback.Download, err error) (data []byte) {
	if err == nil {
		data, err = pending.Bytes(e.ctx)
	}
	e.fail(err)
	return data
}

// texels sums up a picture.
type texels struct {
	count, nans, infinities int
	firstNaN                image.Point
	low, high               [4]float32 // of the numbers in each channel
}

// uncovered marks the texels of a scratch target that no fragment has reached. It is the least f16.
const uncovered = -65504

func (t *texels) add(texel [4]float32, at image.Point) {
	if texel[0] == uncovered {
		return
	}
	t.count++
	if t.count == 1 {
		t.low, t.high = texel, texel
	}
	nan, infinite := false, false
	for i, v := range texel {
		nan, infinite = nan || isNaN(v), infinite || isInfinite(v)
		t.low[i], t.high[i] = min(t.low[i], v), max(t.high[i], v)
	}
	if infinite {
		t.infinities++
	}
	if nan {
		t.nans++
		if t.nans == 1 {
			t.firstNaN = at
		}
	}
}

func isNaN(v float32) bool      { return math.IsNaN(float64(v)) }
func isInfinite(v float32) bool { return math.IsInf(float64(v), 0) }

// fewestTexels is how many it takes to be suspect. The last levels of a mip chain are often one colour.
const fewestTexels = 16

// isFlat reports whether a picture is one colour. Alpha alone does not show.
func (t *texels) isFlat() bool {
	return t.count >= fewestTexels && [3]float32(t.low[:]) == [3]float32(t.high[:])
}

// colour returns the first channels of a flat picture.
func (t *texels) colour(channels int) string {
	var parts []string
	for _, v := range t.high[:channels] {
		parts = append(parts, fmt.Sprintf("%.3g", v))
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func holdsNaN(f desc.Format) bool { return strings.HasSuffix(string(f), "float") }

// look sums up each layer of a view's first mip level. It sees no texels in a texture that the frame gave no usage to read it by.
func (e *examiner) look(m *store.Memory, v plan.View) (seen texels) {
	if m == nil || m.Borrowed || m.Texture.Usage&driver.TextureSampled == 0 || format.Of(m.Texture.Format).Sample == desc.Depth {
		return seen
	}
	v = v.Within(m.Texture)
	v.Rect = plan.Rect{}
	width := v.SizeIn(m.Texture).Width
	for end := v.Layer + v.Layers; v.Layer < end; v.Layer++ {
		for i, texel := range e.floats(m, v) {
			seen.add(texel, image.Pt(i%width, i/width))
		}
	}
	return seen
}

// floats returns the texels of a view's first layer, as a shader loads them.
func (e *examiner) floats(m *store.Memory, v plan.View) [][4]float32 {
	if e.err != nil {
		return nil
	}
	pending, err := e.dev.Reader.Texture(e.ctx, m, v, readback.AsFloats)
	if data := e.wait(pending, err); e.err == nil {
		return pending.Floats(data)
	}
	return nil
}

// memoryFor returns the memory of what a step binds, or nil.
func (e *examiner) memoryFor(s *step, b *bound) *store.Memory {
	if b.memory != nil {
		return b.memory
	}
	at := slices.IndexFunc(s.Uses, func(use plan.Use) bool {
		return use.Resource == &b.with.Resource && use.Plane == b.with.View.Plane && (use.Role == plan.Read || use.Role == plan.Storage)
	})
	if at < 0 {
		return nil
	}
	return e.memoryOf(&s.Uses[at])
}

// field is some neighbouring floats of a buffer: a scalar, a vector or a matrix.
type field struct {
	path          string // in Go, from its element
	offset, count int
}

// fieldsOf lists the floats of a type, which starts at an offset.
func fieldsOf(t reflect.Type, path string, offset int) (fields []field) {
	switch t.Kind() {
	case reflect.Float32:
		return []field{{path, offset, 1}}
	case reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Name != "_" {
				fields = append(fields, fieldsOf(f.Type, path+"."+f.Name, offset+int(f.Offset))...)
			}
		}
	case reflect.Array:
		leaf := t
		for leaf.Kind() == reflect.Array {
			leaf = leaf.Elem()
		}
		if leaf.Kind() == reflect.Float32 && (t.Elem() == leaf || t.Size() <= matrixSize) {
			return []field{{path, offset, int(t.Size()) / 4}}
		}
		for i := range t.Len() {
			fields = append(fields, fieldsOf(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+i*int(t.Elem().Size()))...)
		}
	}
	return fields
}

const matrixSize = 64 // of a mat4x4f

// find returns the first field of a bound buffer whose floats match, such as "lamps[3].Color", or "".
func (e *examiner) find(s *step, b *bound, match func([]float32) bool) string {
	if b.with.Object == nil || b.with.Holds.Element == nil || b.with.Offset%4 != 0 {
		return ""
	}
	holds, m := b.with.Holds, e.memoryFor(s, b)
	head, element, stride := fieldsOf(holds.Head, "", 0), fieldsOf(holds.Element, "", 0), int(holds.Element.Size())
	if m == nil || head == nil && element == nil {
		return ""
	}
	from := b.with.Offset
	data := e.read(m, from, min(from+b.with.Length(), m.Capacity))
	floats := store.ElementsOf[float32](data[:len(data)&^3])
	in := func(fields []field, start int) (string, bool) {
		for _, f := range fields {
			if at := start + f.offset - from; at >= 0 && at/4+f.count <= len(floats) && match(floats[at/4:][:f.count]) {
				return f.path, true
			}
		}
		return "", false
	}
	if path, ok := in(head, 0); ok {
		return b.name() + path
	}
	for i := max(0, from-holds.HeadSize) / stride; holds.HeadSize+i*stride < from+len(data); i++ {
		switch path, ok := in(element, holds.HeadSize+i*stride); {
		case ok && b.with.ByteLen() == stride:
			return b.name() + path
		case ok:
			return fmt.Sprintf("%s[%d]%s", b.name(), i, path)
		}
	}
	return ""
}

// name returns the shader's name for a binding, or else the buffer's own.
func (b *bound) name() string {
	if b.Binding == nil {
		return b.with.Label()
	}
	return b.Name
}

func hasNaN(floats []float32) bool      { return slices.ContainsFunc(floats, isNaN) }
func hasInfinity(floats []float32) bool { return slices.ContainsFunc(floats, isInfinite) }

func isZeroMatrix(floats []float32) bool { return len(floats) == matrixSize/4 && isZero(floats) }

func isZero[T byte | float32](values []T) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return v != 0 })
}
