package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A vertexFormat is a GPUVertexFormat, taken apart.
type vertexFormat struct {
	name        desc.VertexFormat
	class       string // uint, sint, unorm, snorm or float
	bits, count int    // of the numbers that Go stores
}

func parseVertexFormat(name string) (vertexFormat, bool) {
	f := vertexFormat{name: desc.VertexFormat(name)}
	f.class, f.bits, f.count = format.VertexParts(f.name)
	return f, f.count > 0
}

// texel returns what a shader reads from the format: Float, Sint or Uint.
func (f vertexFormat) texel() string {
	return naming.Exported(string(format.VertexSample(f.name)))
}

// formatOf returns the format of a vertex input, and whether a directive chose it.
func (b *builder) formatOf(in *reflect.Varying) (f vertexFormat, directed bool) {
	scalar, count := shape(in.Type)
	if d := find(&in.Decl, "format"); d != nil {
		f, ok := parseVertexFormat(d.Args)
		if ok && f.texel() == texelOf(scalar) {
			return f, true
		} else if ok {
			b.faults.Errorf(argumentAt(d), "the format `%s` cannot supply a `%s`", d.Args, in.Type).
				Notef(in.Pos, "`%s` is declared here", in.Name).
				Helpf("u32 takes the uint formats, i32 the sint formats, and f32 and f16 the others")
		}
	}
	name := strings.ToLower(texelOf(scalar)) + "32"
	if scalar == reflect.F16 {
		name = "float16"
		if count == 3 { // there is no float16x3
			count = 4
		}
	}
	if count > 1 {
		name += "x" + strconv.Itoa(count)
	}
	f, _ = parseVertexFormat(name)
	return f, false
}

// storageOf returns the Go type that holds a vertex format.
func (b *builder) storageOf(f vertexFormat) *Type {
	prefix := map[byte]string{'u': "uint", 's': "int", 'f': "float"}[f.class[0]]
	t := b.basic(prefix+strconv.Itoa(f.bits), f.bits/8)
	if t.Name == "float16" {
		t = b.scalar(reflect.F16, inBuffer)
	}
	if f.count > 1 {
		return b.arrayOf(f.count, t)
	}
	return t
}

func isInstanced(in *reflect.Varying) bool {
	return find(&in.Decl, "instance") != nil || find(&in.Param.Decl, "instance") != nil ||
		in.Struct != nil && find(&in.Struct.Decl, "instance") != nil
}

// addVertexStructs gives a vertex stage a struct for each of its struct
// parameters, one for its loose ones, and one for all that step per instance.
func (b *builder) addVertexStructs(s *Stage) {
	var buffers [][]*reflect.Varying
	var instanced []*reflect.Varying
	for _, in := range s.entry.Inputs {
		i := slices.IndexFunc(buffers, func(inputs []*reflect.Varying) bool { return inputs[0].Struct == in.Struct })
		switch {
		case in.Builtin != "":
		case isInstanced(in):
			instanced = append(instanced, in)
		case i < 0:
			buffers = append(buffers, []*reflect.Varying{in})
		default:
			buffers[i] = append(buffers[i], in)
		}
	}
	for _, inputs := range buffers {
		s.Desc.Buffers = append(s.Desc.Buffers, b.vertexStruct(s, inputs, inputs[0].Struct, "Vertex").Vertex)
	}
	if len(instanced) > 0 {
		from := instanced[0].Struct
		if slices.ContainsFunc(instanced, func(in *reflect.Varying) bool { return in.Struct != from }) ||
			slices.ContainsFunc(buffers, func(inputs []*reflect.Varying) bool { return inputs[0].Struct == from }) {
			from = nil
		}
		s.Instance = b.vertexStruct(s, instanced, from, "Instance")
		s.Desc.Buffers = append(s.Desc.Buffers, s.Instance.Vertex)
	}
}

// vertexStruct returns the struct for the inputs of one vertex buffer. If from
// is not nil, they are members of it. The role is Vertex or Instance.
func (b *builder) vertexStruct(stage *Stage, inputs []*reflect.Varying, from *reflect.Struct, role string) *Struct {
	s := &Struct{Host: true, align: 1, Vertex: &desc.VertexLayout{Instanced: role == "Instance"}}
	reformatted := false
	for _, in := range inputs {
		format, directed := b.formatOf(in)
		t := b.storageOf(format)
		if plain := b.typeOf(in.Type, inBuffer); !directed && plain.Size == t.Size {
			t = plain
		}
		offset := roundUp(s.Size, min(t.Size, 4))
		s.add(Field{Symbol: b.symbol(&in.Decl, naming.Exported), Type: b.directed(&in.Decl, t), Offset: offset})
		s.Vertex.Attributes = append(s.Vertex.Attributes, desc.Attribute{Location: in.Location, Format: format.name, Offset: offset})
		s.Size, reformatted = offset+t.Size, reformatted || directed
	}
	s.Size = roundUp(s.Size, 4)
	s.Vertex.Stride = s.Size
	b.nameFields(s)
	if from == nil {
		s.Symbol = Symbol{Name: naming.Exported(stage.purpose) + role, File: stage.File, at: stage.at}
	} else {
		s.Symbol, s.WGSL = b.symbol(&from.Decl, naming.Exported), from.Name
		if stored := b.storedTwin(from); stored != nil {
			if !reformatted && stored.adopt(s.Vertex, inputs, from) {
				stored.merge(s.Symbol)
				b.current.structs = append(b.current.structs, mention[*Struct]{s.Symbol, stored})
				return stored
			}
			if slices.ContainsFunc(b.current.structs, func(m mention[*Struct]) bool { return m.of == stored }) {
				s.Name += role
			}
		}
	}
	return b.share(b.sameVertex, fmt.Sprint(s.key(), s.Vertex), s)
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// storedTwin returns the struct that a buffer holds and that is the same as a struct of vertex inputs, or nil.
func (b *builder) storedTwin(wgsl *reflect.Struct) *Struct {
	if s := b.newStruct(wgsl); s != nil && s.Host {
		return b.sameStruct[s.key()]
	}
	return nil
}

// adopt makes a struct that buffers hold supply vertex inputs too, at the offsets
// that it has already. It reports whether WebGPU and the struct's other users allow that.
func (s *Struct) adopt(packed *desc.VertexLayout, inputs []*reflect.Varying, from *reflect.Struct) bool {
	layout := &desc.VertexLayout{Stride: s.Size, Instanced: packed.Instanced, Attributes: slices.Clone(packed.Attributes)}
	for i, in := range inputs {
		at := slices.IndexFunc(from.Members, func(m *reflect.Member) bool { return m.Name == in.Name })
		layout.Attributes[i].Offset = from.Members[at].Offset
	}
	if s.Size%4 != 0 || int64(s.Size) > desc.Limits(nil).Get("maxVertexBufferArrayStride") {
		return false
	}
	if s.Vertex == nil {
		s.Vertex = layout
	}
	return s.Vertex.Instanced == layout.Instanced && slices.Equal(s.Vertex.Attributes, layout.Attributes)
}
