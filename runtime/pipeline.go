package runtime

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Pipeline is a pipeline in a pass. Generated code wraps it in a type of its own.
type Pipeline struct {
	pass   *Pass
	desc   desc.Pipeline
	groups []*material // by group number
	// For a pass with no draw or dispatch function.
	values map[int][]byte
	work   *Work

	live *livePipeline // while its pass is being recorded
}

// Group is a generated struct of the resources in a bind group.
type Group interface {
	// Bindings returns the layout, and a resource for each of its bindings that is not dynamic.
	Bindings() (*desc.GroupLayout, []Resource)
}

// NewPipeline adds a pipeline to a pass. groups holds its groups by number. One
// in which no buffer or texture is set must be given a [Material] before each frame's first draw.
func NewPipeline(pass *Pass, d *desc.Pipeline, groups []Group, options ...Option) *Pipeline {
	materials := make([]*material, len(groups))
	for i, g := range groups {
		materials[i] = newMaterial(g)
	}
	return newPipeline(pass, *d, materials, options)
}

func newPipeline(pass *Pass, d desc.Pipeline, groups []*material, options []Option) *Pipeline {
	d.State.Overrides = maps.Clone(d.State.Overrides)
	for _, option := range options {
		if option != nil {
			option.Apply(&d.State)
		}
	}
	p := &Pipeline{pass: pass, desc: d, groups: make([]*material, len(d.Groups))}
	planned := plan.Pipeline{Pipeline: &p.desc, Bound: make([][]plan.Bound, len(d.Groups))}
	for i, layout := range d.Groups {
		m := blankMaterial(layout)
		if i < len(groups) && groups[i] != nil {
			if m = groups[i]; m.layout != layout {
				pass.refuse(fmt.Errorf("group %d of the pipeline %q is not a %s", i, d.Name, m.layout.Name))
				continue
			}
		}
		if m.isBlank() {
			continue
		}
		p.groups[i], planned.Bound[i] = m, []plan.Bound{}
		for j, b := range m.bindings {
			planned.Bound[i] = append(planned.Bound[i], plan.Bound{View: pass.name(b), Filter: b.sampler.filter()})
			if b.sampler != nil {
				_, err := b.sampler.describe(&layout.Bindings[j])
				pass.refuse(err)
			}
		}
	}
	pass.decl.pipelines = append(pass.decl.pipelines, p)
	pass.decl.Pipelines = append(pass.decl.Pipelines, planned)
	return p
}

// BindValue gives a pipeline's nth dynamic binding the value that value points
// at in each frame, for draws that do not set it.
func BindValue[T any](p *Pipeline, n int, value *T) {
	if value == nil {
		p.pass.refuse(fmt.Errorf("the pointer to a value of the pipeline %q is nil", p.desc.Name))
		return
	}
	if p.values == nil {
		p.values = map[int][]byte{}
	}
	p.values[n] = bytesOf(value)
}

// BindWork gives a compute pipeline its work, for a pass with no dispatch function.
func (p *Pipeline) BindWork(work Work) {
	p.work = &work
	if view := p.pass.name(work.of); work.kind == indirectWork {
		p.pass.decl.Uses = append(p.pass.decl.Uses, view)
	}
}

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

// Pair adds a pipeline of any two stages that fit; either may be zero. Its
// draws take their dynamic values from [SetValue].
func Pair[T Targets](pass RenderPass[T], vertex VertexStage, fragment FragmentStage, options ...Option) *Pipeline {
	d := desc.Pipeline{Vertex: vertex.Stage, Fragment: fragment.Stage}
	options = slices.Concat(vertex.Options, fragment.Options, options)
	var groups []*material
	for _, side := range [...]VertexStage{vertex, VertexStage(fragment)} {
		if side.Stage == nil {
			continue
		}
		d.Name = side.Stage.Entry
		for i, layout := range side.Stage.Groups {
			if i == len(groups) {
				groups = append(groups, nil)
			}
			if layout == nil {
				continue
			}
			m := blankMaterial(layout)
			if i < len(side.Groups) && side.Groups[i] != nil {
				m = newMaterial(side.Groups[i])
			}
			var err error
			groups[i], err = mergeMaterials(groups[i], m, i)
			pass.refuse(err)
		}
	}
	for _, m := range groups {
		var layout *desc.GroupLayout
		if m != nil {
			layout = m.layout
		}
		d.Groups = append(d.Groups, layout)
	}
	return newPipeline(pass.Pass, d, groups, options)
}

// mergeMaterials joins what a vertex stage and a fragment stage bind in one group.
func mergeMaterials(a, b *material, group int) (*material, error) {
	if a == nil {
		return b, nil
	}
	layout := &desc.GroupLayout{Name: a.layout.Name + " and " + b.layout.Name, Bindings: slices.Clone(a.layout.Bindings)}
	merged := &material{layout: layout, bindings: slices.Clone(a.bindings)}
	for i, added := range b.layout.Bindings {
		at, found := slices.BinarySearchFunc(layout.Bindings, added.Number, func(b desc.Binding, n int) int { return b.Number - n })
		if !found {
			layout.Bindings = slices.Insert(layout.Bindings, at, added)
			merged.bindings = slices.Insert(merged.bindings, at, b.bindings[i])
			continue
		}
		held, mine, theirs := &layout.Bindings[at], &merged.bindings[at], b.bindings[i]
		if mine.object == nil && (mine.sampler == nil || *mine.sampler == samplerKey{}) {
			*mine = theirs
		}
		if !plan.MergeBinding(held, added) {
			return a, fmt.Errorf("%v: %q and %q (%v) are both binding %d of group %d, but of different types", added.At, added.Name, held.Name, held.At, added.Number, group)
		}
		if theirs.object != nil && (theirs.span != mine.span || theirs.view != mine.view) {
			return a, fmt.Errorf("%v: the two stages were given different resources for binding %d of group %d", added.At, added.Number, group)
		}
	}
	if a.layout == b.layout {
		merged.layout = a.layout
	}
	return merged, nil
}
