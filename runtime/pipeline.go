package runtime

import (
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Pipeline is a pipeline in a pass. [Pair] returns one, and generated code wraps
// one in a type whose methods take the shader's own types. Use it only in the function of its pass.
type Pipeline record.Pipeline

// inner is a conversion, with no sealed box, because each draw makes several calls and these must cost nothing.
func (p *Pipeline) inner() *record.Pipeline { return (*record.Pipeline)(p) }

// VertexStage is a vertex entry point with its groups, by number.
type VertexStage struct {
	Stage   *desc.Stage
	Groups  []Group
	Options []Option // for the overrides that it requires
}

// FragmentStage is a fragment entry point with its groups, by number.
type FragmentStage struct {
	Stage   *desc.Stage
	Groups  []Group
	Options []Option // for the overrides that it requires
}

// Pair adds a pipeline of any two stages that fit; either may be zero. Its draws
// take their dynamic values from [SetValue], and their materials from [SetMaterial].
func Pair[T Targets](pass RenderPass[T], vertex VertexStage, fragment FragmentStage, options ...Option) *Pipeline {
	options = slices.Concat(vertex.Options, fragment.Options, options)
	return (*Pipeline)(pass.changed().AddPair(stageOf(vertex.Stage, vertex.Groups), stageOf(fragment.Stage, fragment.Groups), options))
}

func stageOf(stage *desc.Stage, groups []Group) record.Stage {
	s := record.Stage{Stage: stage}
	for _, g := range groups {
		s.Given = append(s.Given, materialOf(g))
	}
	return s
}

// SetValue sets a pipeline's nth dynamic uniform, counted from 0 by group and then by binding, for its later draws in this frame.
func SetValue[T any](p *Pipeline, n int, value *T) {
	(*record.Pipeline)(p).SetValue(n, unsafe.Pointer(value), unsafe.Sizeof(*value))
}

// SetMaterial sets one of a pipeline's groups for its later draws in this frame.
func SetMaterial[G Group](p *Pipeline, group int, m Material[G]) {
	(*record.Pipeline)(p).SetMaterial(group, sealed.Open(m.sealedMaterial))
}

// Draw draws a mesh.
func (p *Pipeline) Draw(mesh Mesh) { p.inner().Draw(&mesh.m) }

// DrawInstances draws a mesh once for each of instances, which are of the
// pipeline's generated instance type. With none, it draws the mesh's own, if it has any.
func DrawInstances[I any](p *Pipeline, mesh Mesh, instances []I) {
	// This must stay small enough to be inlined, or callers' instances escape to the heap.
	(*record.Pipeline)(p).DrawInstances(&mesh.m, unsafe.Pointer(unsafe.SliceData(instances)), len(instances), unsafe.Sizeof(instances[0]))
}
