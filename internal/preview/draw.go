package preview

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A draw is what one pipeline draws: a mesh, or else only a number of vertices.
type draw struct {
	vertices, instances int
	indices             []uint32
	streams             []stream
}

// A stream is a vertex buffer.
type stream struct {
	*block
	layout *desc.VertexLayout
}

// An attribute is something that each vertex of a mesh has, in four numbers. A vertex input takes the first of those.
type attribute func(point) [4]float64

var attributes = map[string]attribute{
	"position": position, "pos": position,
	"normal":  func(p point) [4]float64 { return p.normal.Vec4(0) },
	"tangent": func(p point) [4]float64 { return p.tangent.Vec4(1) },
	"uv":      texcoord, "texcoord": texcoord, "texcoords": texcoord,
	"color": func(p point) [4]float64 { return p.normal.Add([3]float64{1, 1, 1}).Mul(0.5).Vec4(1) },
}

func position(p point) [4]float64 { return p.position.Vec4(1) }
func texcoord(p point) [4]float64 { return p.uv.Vec4(0, 1) }

// draw returns what a pipeline draws. The vertex inputs that no mesh has get their values from settings, for each instance.
func (s *supplier) draw(p *desc.Pipeline) *draw {
	if p.Vertex == nil {
		return &draw{vertices: 3, instances: 1}
	}
	if test := p.State.DepthTest; test == desc.Greater || test == desc.GreaterEqual {
		s.reversed = true
	}
	var ofMesh, ofInstance []desc.Varying
	for _, in := range p.Vertex.Inputs {
		if s.attributeFor(in) != nil && !isInstanced(p.Vertex, in) {
			ofMesh = append(ofMesh, in)
		} else {
			ofInstance = append(ofInstance, in)
		}
	}
	d := &draw{vertices: cmp.Or(s.Vertices, 3), instances: cmp.Or(s.Instances, 1)}
	if ofMesh != nil {
		s.addMesh(d, p, ofMesh)
	} else if s.Vertices == 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("`%s` takes no mesh, so it draws 3 vertices; -vertices and -instances give other counts", p.Name))
	}
	if ofInstance != nil {
		s.addInstances(d, ofInstance)
	}
	return d
}

// attributeFor returns what a setting gives a vertex input of a mesh, or else what its name asks for, or nil.
func (s *supplier) attributeFor(in desc.Varying) attribute {
	if !isFloat(in.Scalar) {
		return nil
	}
	ofMeshes := slices.DeleteFunc(slices.Clone(s.Values), func(setting *Setting) bool { return setting.attribute == nil })
	if setting := s.best(ofMeshes, []string{in.Name}); setting != nil {
		return setting.attribute
	}
	return attributes[loose(in.Name)]
}

func isInstanced(stage *desc.Stage, in desc.Varying) bool {
	return slices.ContainsFunc(stage.Buffers, func(layout *desc.VertexLayout) bool {
		return layout.Instanced && slices.ContainsFunc(layout.Attributes, func(a desc.Attribute) bool { return a.Location == in.Location })
	})
}

// interleaved returns a layout for some vertex inputs, and those as the members of a runtime-sized array.
func interleaved(inputs []desc.Varying) (*desc.VertexLayout, []*member) {
	layout := &desc.VertexLayout{}
	var members []*member
	for _, in := range inputs {
		m := &member{path: []string{in.Name}, wgsl: "a vertex input of " + string(in.Scalar), vertex: true, offset: layout.Stride, scalar: in.Scalar, columns: 1, rows: in.Components}
		if in.Scalar == desc.F16 {
			m.scalar = desc.F32 // which such an input takes too, with no odd sizes
		}
		format := map[desc.Scalar]string{desc.F32: "float32", desc.I32: "sint32", desc.U32: "uint32"}[m.scalar]
		if in.Components > 1 {
			format += fmt.Sprint("x", in.Components)
			m.wgsl = fmt.Sprintf("a vertex input of vec%d<%s>", in.Components, in.Scalar)
		}
		layout.Attributes = append(layout.Attributes, desc.Attribute{Location: in.Location, Format: desc.VertexFormat(format), Offset: layout.Stride})
		layout.Stride, members = layout.Stride+4*in.Components, append(members, m)
	}
	for _, m := range members {
		m.arrays = []array{{stride: layout.Stride}}
	}
	return layout, members
}

func (s *supplier) addMesh(d *draw, p *desc.Pipeline, inputs []desc.Varying) {
	if t := p.State.Topology; t != "" && t != desc.TriangleList && t != desc.PointList {
		s.lack(fmt.Sprintf("the mesh of `%s`", p.Name), "it is a %s, and the meshes here are lists of triangles", t)
	}
	usual := "cube"
	if slices.ContainsFunc(inputs, func(in desc.Varying) bool { return (in.Name == "position" || in.Name == "pos") && in.Components == 2 }) {
		usual = "quad"
	}
	name, m := cmp.Or(s.Mesh, usual), &mesh{}
	shapes[name](m)
	layout, members := interleaved(inputs)
	b := &block{name: name, data: make([]byte, len(m.points)*layout.Stride)}
	for i, in := range inputs {
		var numbers []float64
		of := s.attributeFor(in)
		for _, p := range m.points {
			all := of(p)
			numbers = append(numbers, all[:in.Components]...)
		}
		members[i].store(b.data, len(m.points), numbers)
	}
	d.indices, d.streams = m.indices, append(d.streams, stream{b, layout})
}

func (s *supplier) addInstances(d *draw, inputs []desc.Varying) {
	layout, members := interleaved(inputs)
	layout.Instanced, d.instances = true, cmp.Or(s.Instances, s.elementsGiven(members), 1)
	d.streams = append(d.streams, stream{s.fillBlock(emit.Input{Name: "instances"}, members, d.instances, d.instances*layout.Stride), layout})
}
