package gltf

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// component is how one number is stored.
type component struct {
	size     int
	greatest float64 // the value that stands for 1, if it is normalised
	unsigned bool
	read     func([]byte) float64
}

var components = map[int]component{
	5120: {1, math.MaxInt8, false, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121: {1, math.MaxUint8, true, func(b []byte) float64 { return float64(b[0]) }},
	5122: {2, math.MaxInt16, false, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	5123: {2, math.MaxUint16, true, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	5125: {4, math.MaxUint32, true, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	5126: {4, 1, false, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
}

// shape is how many numbers an element has.
type shape struct{ columns, rows int }

var shapes = map[string]shape{"SCALAR": {1, 1}, "VEC2": {1, 2}, "VEC3": {1, 3}, "VEC4": {1, 4}, "MAT2": {2, 2}, "MAT3": {3, 3}, "MAT4": {4, 4}}

// number is what an accessor is read as. Only unsigned integers that are not normalised can be read as uint32.
type number interface{ float32 | uint32 }

// accessor reads the accessor that a field names, which must have one of some types.
// The function element makes an E of each element's numbers.
func accessor[N number, E any](l *loader, field string, index int, element func([]N) E, types ...string) []E {
	l.enter(field)
	defer l.leave()
	a := enterItem(l, "accessors", l.Accessors, index)
	defer l.leave()
	l.require(slices.Contains(types, a.Type), "its type is %q, not %s", a.Type, strings.Join(types, " or "))
	l.require(a.Count > 0, "count cannot be %d", a.Count)
	s := shapes[a.Type]
	values := unpack[N](l, a.elementsJSON, a.Count, s, a.Normalized)
	width := s.columns * s.rows
	if sparse := a.Sparse; sparse != nil {
		l.enter("sparse")
		defer l.leave()
		l.require(sparse.Count > 0 && sparse.Count <= a.Count, "count cannot be %d", sparse.Count)
		l.require(sparse.Indices.BufferView != nil && sparse.Values.BufferView != nil, "its indices or values have no bufferView")
		sparse.Values.ComponentType = a.ComponentType
		changes := unpack[N](l, sparse.Values, sparse.Count, s, a.Normalized)
		for i, at := range unpack[uint32](l, sparse.Indices, sparse.Count, shapes["SCALAR"], false) {
			if int(at) >= a.Count {
				l.fail("index %d is %d, but there are %d elements", i, at, a.Count)
			}
			copy(values[int(at)*width:], changes[i*width:][:width])
		}
	}
	elements := make([]E, a.Count)
	for i := range elements {
		elements[i] = element(values[i*width:][:width])
	}
	return elements
}

// unpack returns the numbers of count elements, which are zeros if they have no buffer view.
func unpack[N number](l *loader, from elementsJSON, count int, s shape, normalized bool) []N {
	c := choose(l, "componentType", from.ComponentType, components)
	_, whole := any(N(0)).(uint32)
	l.require(!whole || c.unsigned && !normalized, "it must hold unsigned integers that are not normalised")
	width := s.columns * s.rows
	l.spend(count, 4*width)
	if from.BufferView == nil {
		return make([]N, count*width)
	}
	column := s.rows * c.size
	if s.columns > 1 { // each column of a matrix starts on a word
		column = (column + 3) &^ 3
	}
	data, stride := l.bufferView(*from.BufferView)
	stride = cmp.Or(stride, s.columns*column)
	l.require(stride >= s.columns*column, "its elements have %d bytes, but its byteStride is %d", s.columns*column, stride)
	data = l.slice(data, from.ByteOffset, (count-1)*stride+s.columns*column)
	values := make([]N, 0, count*width)
	for i := range count {
		for k := range width {
			value := c.read(data[i*stride+k/s.rows*column+k%s.rows*c.size:])
			if math.IsNaN(value) || math.IsInf(value, 0) {
				l.fail("element %d holds %v", i, value)
			}
			if normalized {
				value = max(value/c.greatest, -1)
			}
			values = append(values, N(value))
		}
	}
	return values
}

func scalar[N number](n []N) N { return n[0] }

// vector makes an array of numbers. Any that are missing are 1, as a colour's alpha is.
func vector[V ~[2]float32 | ~[3]float32 | ~[4]float32 | ~[16]float32](n []float32) (v V) {
	for i := range len(v) {
		v[i] = 1
		if i < len(n) {
			v[i] = n[i]
		}
	}
	return v
}
