package runtime

import (
	"cmp"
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
	return newPipeline(pass.orNone(), *cmp.Or(d, &desc.Pipeline{}), materials, options)
}

func newPipeline(pass *Pass, d desc.Pipeline, groups []*material, options []Option) *Pipeline {
	p := &Pipeline{pass: pass, desc: d, groups: make([]*material, len(d.Groups))}
	p.apply(options)
	planned := plan.Pipeline{Pipeline: &p.desc, Bound: make([][]plan.Bound, len(d.Groups))}
	for i, layout := range d.Groups {
		m := blankMaterial(layout)
		if i < len(groups) && groups[i] != nil {
			m = groups[i]
		}
		switch {
		case m.layout != cmp.Or(layout, emptyLayout):
			pass.refuse(fmt.Errorf("group %d of the pipeline %q is not a %s", i, d.Name, m.layout.Name))
		case !m.isBlank():
			p.groups[i], planned.Bound[i] = m, pass.bound(m)
		}
	}
	pass.decl.pipelines = append(pass.decl.pipelines, p)
	pass.decl.Pipelines = append(pass.decl.Pipelines, planned)
	return p
}

func (p *Pipeline) apply(options []Option) {
	state := &p.desc.State
	state.Overrides = maps.Clone(state.Overrides)
	for _, option := range options {
		if refused, ok := option.(refusedOption); ok {
			p.pass.refuse(fmt.Errorf("the pipeline %q: %w", p.desc.Name, refused.err))
		} else if option != nil {
			option.Apply(state)
		}
	}
}

// bound notes that the pass names what a group holds, and returns that for the planner.
func (p *Pass) bound(m *material) []plan.Bound {
	bound := make([]plan.Bound, len(m.bindings))
	for i, b := range m.bindings {
		bound[i] = plan.Bound{View: p.name(b), Filter: b.sampler.filter()}
		if b.sampler != nil {
			_, err := b.sampler.describe(&m.layout.Bindings[i])
			p.refuse(err)
		}
	}
	return bound
}

// BindValue gives a pipeline's nth dynamic binding the value that value points
// at in each frame, for draws that do not set it.
func BindValue[T any](p *Pipeline, n int, value *T) {
	if p == nil || p.pass == nil {
		p.misplaced()
		return
	}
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
	if p == nil || p.pass == nil {
		p.misplaced()
		return
	}
	p.work = &work
	view := p.pass.name(work.of)
	switch {
	case work.kind == noWork:
		p.pass.refuse(errNoWork)
	case work.kind >= resourceWork && view.Resource == nil:
		p.pass.refuse(fmt.Errorf("the work of the pipeline %q comes from a resource that is not set", p.desc.Name))
	case work.kind == indirectWork:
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
	pass.Pass = pass.orNone()
	d := desc.Pipeline{Vertex: vertex.Stage, Fragment: fragment.Stage}
	if named := cmp.Or(fragment.Stage, vertex.Stage); named != nil {
		d.Name = named.Module.Path + ":" + named.Entry
	}
	groups := stageMaterials(vertex.Stage, vertex.Groups)
	for i, m := range stageMaterials(fragment.Stage, fragment.Groups) {
		if i == len(groups) {
			groups = append(groups, nil)
		}
		merged, err := mergeMaterials(groups[i], m, i)
		groups[i] = merged
		pass.refuse(err)
	}
	d.Groups = make([]*desc.GroupLayout, len(groups))
	for i, m := range groups {
		if m != nil {
			d.Groups[i] = m.layout
		}
	}
	return newPipeline(pass.Pass, d, groups, slices.Concat(vertex.Options, fragment.Options, options))
}

// stageMaterials returns what a stage binds, by group number. A gap is nil.
func stageMaterials(stage *desc.Stage, given []Group) []*material {
	if stage == nil {
		return nil
	}
	materials := make([]*material, len(stage.Groups))
	for i, layout := range stage.Groups {
		switch {
		case layout == nil:
		case i < len(given) && given[i] != nil:
			materials[i] = newMaterial(given[i])
		default:
			materials[i] = blankMaterial(layout)
		}
	}
	return materials
}

// mergeMaterials joins what a vertex stage and a fragment stage bind in one group.
func mergeMaterials(a, b *material, group int) (*material, error) {
	if a == nil || b == nil {
		return cmp.Or(a, b), nil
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
		if mine.isDefault() {
			*mine = theirs
		}
		if !plan.MergeBinding(held, added) {
			return a, fmt.Errorf("%v: %q and %q (%v) are both binding %d of group %d, but of different types: give one another number", added.At, added.Name, held.Name, held.At, added.Number, group)
		}
		if !theirs.isDefault() && !theirs.same(mine) {
			return a, fmt.Errorf("%v: the two stages were given different resources for binding %d of group %d", added.At, added.Number, group)
		}
	}
	if a.layout == b.layout {
		merged.layout = a.layout
	}
	return merged, nil
}

// isDefault reports whether a binding holds nothing, or the zero value of a sampler.
func (b *binding) isDefault() bool {
	if b.sampler != nil {
		return b.sampler.Sampler == Sampler{} && cmp.Or(b.sampler.compare, desc.LessEqual) == desc.LessEqual
	}
	return b.object == nil
}

func (b *binding) same(other *binding) bool {
	if b.sampler != nil && other.sampler != nil {
		return *b.sampler == *other.sampler
	}
	return b.span == other.span && b.view == other.view
}
