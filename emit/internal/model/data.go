package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
)

// maxConstantSize is the size in bytes past which a constant is left out.
const maxConstantSize = 1 << 20

// addData adds a shader's structs and constants. A struct of a stage's inputs
// or outputs is added only if a buffer or a constant holds it.
func (b *builder) addData(s *Shader) {
	for _, st := range s.Module.Structs {
		if st.HostShareable && !slices.ContainsFunc(st.Members, func(m *reflect.Member) bool { return m.IO != nil }) {
			b.structOf(st)
		}
	}
	for _, v := range s.Module.Bindings {
		b.resources[v] = b.newResource(v)
	}
	for _, v := range s.Module.Immediates {
		b.typeOf(v.Type, inBuffer)
	}
	for _, c := range s.Module.Constants {
		b.addConstant(c)
	}
}

// structOf returns the Go struct for a WGSL one. It is nil for one that is too
// large, and for one that holds only a runtime-sized array.
func (b *builder) structOf(wgsl *reflect.Struct) *Struct {
	s, ok := b.structs[wgsl]
	if ok {
		return s
	}
	s = b.newStruct(wgsl)
	if s != nil {
		s = b.share(b.sameStruct, s.key(), s)
	}
	b.structs[wgsl] = s
	return s
}

// share returns the struct that is the same as s, which is s if it is the first.
func (b *builder) share(same map[string]*Struct, key string, s *Struct) *Struct {
	first := same[key]
	if first == nil {
		first, same[key] = s, s
		b.pkg.Structs = append(b.pkg.Structs, s)
	} else {
		first.absorb(s)
	}
	b.current.structs = append(b.current.structs, mention[*Struct]{s.Symbol, first})
	return first
}

// absorb records that other, with the same fields, is declared too.
func (s *Struct) absorb(other *Struct) {
	s.merge(other.Symbol)
	for i := range s.Fields {
		s.Fields[i].merge(other.Fields[i].Symbol)
	}
}

// newStruct lays out a struct, or returns nil if it has no Go type.
func (b *builder) newStruct(wgsl *reflect.Struct) *Struct {
	s := &Struct{Symbol: b.symbol(&wgsl.Decl, naming.Exported), WGSL: wgsl.Name, Size: wgsl.Size, align: 1}
	builtin := wgsl.Pos.File == nil // the result of a function such as modf, whose numbers may be abstract
	s.Host, s.Shared = wgsl.HostShareable && !builtin, builtin
	for _, m := range wgsl.Members {
		f := Field{Symbol: b.symbol(&m.Decl, naming.Exported), Offset: m.Offset}
		switch {
		case m.Type.RuntimeSized():
			f.Type = b.directed(&m.Decl, b.elementOf(m.Type, inBuffer))
			s.Tail, s.Size = &f, m.Offset
		case builtin:
			f.Type = b.typeOf(m.Type, wide)
		default:
			f.Type = b.directed(&m.Decl, b.typeOf(m.Type, inBuffer))
		}
		if f.Type == nil {
			return nil
		}
		if s.Tail == nil {
			s.add(f)
		}
	}
	if len(s.Fields) == 0 || s.Size > maxTypeSize {
		return nil
	}
	s.Size = max(s.Size, 1)
	// Only a struct that no buffer holds can have an @align below its type's.
	s.Host = s.Host && (s.Tail != nil || !s.Overhangs())
	b.nameFields(s)
	return s
}

func (s *Struct) add(f Field) {
	s.Fields = append(s.Fields, f)
	s.align = max(s.align, f.Type.align())
	s.Host = s.Host && f.Type.host() && f.Offset%f.Type.align() == 0
}

func (b *builder) nameFields(s *Struct) {
	fields := make([]*Symbol, len(s.Fields))
	for i := range s.Fields {
		fields[i] = &s.Fields[i].Symbol
	}
	b.nameMembers(fields, "TailOffset", "VertexLayout")
}

// key returns a text that is the same for structs that are.
func (s *Struct) key() string {
	var key strings.Builder
	if s.WGSL != "" {
		key.WriteString(s.Name)
	}
	fmt.Fprintf(&key, " %d", s.Size)
	for _, f := range s.Fields {
		fmt.Fprintf(&key, " %s %d %p", f.Name, f.Offset, f.Type)
	}
	if s.Tail != nil {
		fmt.Fprintf(&key, " %s %p", s.Tail.Name, s.Tail.Type)
	}
	return key.String()
}

func (b *builder) addConstant(wgsl *reflect.Constant) {
	c := &Constant{Symbol: b.symbol(&wgsl.Decl, naming.Constant), Value: wgsl.Value}
	c.Untyped = wgsl.Type.Kind == reflect.AbstractInt || wgsl.Type.Kind == reflect.AbstractFloat
	c.Type = b.typeOf(wgsl.Type, natural)
	switch {
	case c.Type == nil || c.Type.Size > maxConstantSize:
		c.Type = nil
	case c.Untyped || !fits32(c.Value):
		c.Type = b.typeOf(wgsl.Type, wide)
	}
	key := fmt.Sprintf("%s %p %t %s", c.Name, c.Type, c.Untyped, b.values.hash(c.Value))
	first := b.sameConstant[key]
	if first == nil {
		first, b.sameConstant[key] = c, c
		b.pkg.Constants = append(b.pkg.Constants, c)
	}
	first.merge(c.Symbol)
	b.current.constants = append(b.current.constants, mention[*Constant]{c.Symbol, first})
}

// fits32 reports whether abstract numbers can be given as int32 and float32.
func fits32(v reflect.Value) bool {
	return v.Int == int64(int32(v.Int)) && math.Abs(v.Float) <= math.MaxFloat32 &&
		!slices.ContainsFunc(v.Elems, func(e reflect.Value) bool { return !fits32(e) })
}
