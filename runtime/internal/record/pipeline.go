package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// Pipeline is a pipeline in a pass, as it was declared.
type Pipeline struct {
	live *livePipeline // while its pass's function runs

	pass   *Pass
	desc   desc.Pipeline
	groups []*Material // by group number; nil where the draws must give one
	// For a pass with no draw or dispatch function.
	values map[int][]byte
	work   *Work

	member
}

func (p *Pipeline) unset() bool { return p == nil || p.pass == nil }

// AddPipeline adds a pipeline to the pass, with its groups by number.
func (p *Pass) AddPipeline(d desc.Pipeline, groups []*Material, options []desc.Option) *Pipeline {
	added := &Pipeline{pass: p, desc: d, groups: make([]*Material, len(d.Groups))}
	added.family = &family{base: added}
	p.Refuse(added.blame(added.apply(options)))
	planned := plan.Pipeline{Pipeline: &added.desc, Bound: make([][]plan.Bound, len(d.Groups))}
	for i, layout := range d.Groups {
		m := NewMaterial(layout)
		if i < len(groups) && groups[i] != nil {
			m = groups[i]
		}
		switch {
		case m.layout != cmp.Or(layout, pipeline.EmptyLayout):
			p.Refuse(fmt.Errorf("group %d of the pipeline %q is not a %s", i, d.Name, m.layout.Name))
		case !m.isBlank() || !usesResources(&d, i):
			added.groups[i], planned.Bound[i] = m, p.bound(&d, m)
		}
	}
	added.family.planned = planned
	p.pipelines, p.Pipelines = append(p.pipelines, added), append(p.Pipelines, planned)
	return added
}

// firstMaterial returns what a group holds at the start of a frame. That is nil if a draw needs one to be set.
func (p *Pipeline) firstMaterial(group int, planned *plan.Program) *Material {
	layout := p.desc.Groups[group]
	if p.groups[group] != nil || layout != nil && slices.ContainsFunc(layout.Bindings, func(b desc.Binding) bool {
		return !b.Dynamic && !b.Type.IsSampler() && !slices.Contains(planned.Idle, desc.Slot{Group: group, Binding: b.Number})
	}) {
		return p.groups[group]
	}
	return NewMaterial(layout)
}

// usesResources reports whether a pipeline uses a buffer or a texture of a group, which it need not of a declared one.
func usesResources(d *desc.Pipeline, group int) bool {
	return slices.ContainsFunc(d.Groups[group].Bindings, func(b desc.Binding) bool { return usesResource(d, group, b) })
}

func usesResource(d *desc.Pipeline, group int, b desc.Binding) bool {
	return !b.Dynamic && !b.Type.IsSampler() && d.Uses(desc.Slot{Group: group, Binding: b.Number})
}

// bound notes that the pass names what a group holds, and returns that for the planner.
func (p *Pass) bound(d *desc.Pipeline, m *Material) []plan.Bound {
	bound := make([]plan.Bound, len(m.bindings))
	for i, b := range m.bindings {
		bound[i] = plan.Bound{View: p.Names(b), Filter: b.Sampler.Filtering()}
		if b.Sampler != nil {
			located := m.layout.Bindings[i]
			located.At = plan.Locate(d, &located)
			_, err := b.Sampler.Describe(&located)
			p.Refuse(err)
		}
	}
	return bound
}

// Stage is an entry point, which may be nil, with the groups that it was given.
type Stage struct {
	*desc.Stage
	Given []*Material
}

// AddPair adds a pipeline of any two stages that fit.
func (p *Pass) AddPair(vertex, fragment Stage, options []desc.Option) *Pipeline {
	d := desc.Pipeline{Vertex: vertex.Stage, Fragment: fragment.Stage}
	if named := cmp.Or(fragment.Stage, vertex.Stage); named != nil {
		d.Name = named.Module.Path + ":" + named.Entry
	}
	groups := vertex.materials()
	for i, m := range fragment.materials() {
		if i == len(groups) {
			groups = append(groups, nil)
		}
		merged, err := merge(groups[i], m, i)
		groups[i] = merged
		p.Refuse(err)
	}
	d.Groups = make([]*desc.GroupLayout, len(groups))
	for i, m := range groups {
		if m != nil {
			d.Groups[i] = m.layout
		}
	}
	return p.AddPipeline(d, groups, options)
}

// materials returns what a stage binds, by group number. A gap is nil.
func (s Stage) materials() []*Material {
	if s.Stage == nil {
		return nil
	}
	materials := make([]*Material, len(s.Groups))
	for i, layout := range s.Groups {
		switch {
		case layout == nil:
		case i < len(s.Given) && s.Given[i] != nil:
			materials[i] = s.Given[i]
		default:
			materials[i] = NewMaterial(layout)
		}
	}
	return materials
}

// BindValue gives the nth dynamic binding what value holds in each frame, for draws that do not set it.
func (p *Pipeline) BindValue(n int, value []byte) {
	if p.unset() {
		return
	}
	if value == nil {
		p.pass.Refuse(fmt.Errorf("the pointer to a value of the pipeline %q is nil", p.desc.Name))
		return
	}
	if p.values == nil {
		p.values = map[int][]byte{}
	}
	p.values[n] = value
}

// BindWork gives a compute pipeline its work, for a pass with no dispatch function.
func (p *Pipeline) BindWork(work Work) {
	if p.unset() {
		return
	}
	p.work = &work
	view := p.pass.Names(work.Of)
	switch {
	case work.Kind == noWork:
		p.pass.Refuse(errNoWork)
	case work.Kind >= OverResource && view.Resource == nil:
		p.pass.Refuse(fmt.Errorf("the work of the pipeline %q comes from a resource that is not set", p.desc.Name))
	case work.Kind == IndirectWork:
		p.pass.Uses = append(p.pass.Uses, view)
	}
}

// checkBound checks that a pipeline can run with no function to give it values or work.
func (p *Pipeline) checkBound() error {
	if p.isVariant() {
		return fmt.Errorf("nothing draws with the variant of the pipeline %q: give the pass a function, or give the options to the constructor", p.desc.Name)
	}
	if p.desc.Compute != nil && p.work == nil {
		return fmt.Errorf("nothing dispatches the pipeline %q: give the pass a dispatch function", p.desc.Name)
	}
	n := 0
	for _, layout := range p.desc.Groups {
		for _, b := range cmp.Or(layout, pipeline.EmptyLayout).Bindings {
			if !b.Dynamic {
				continue
			}
			if p.desc.Vertex == nil && p.values[n] == nil {
				return fmt.Errorf("%v: nothing gives the dynamic binding %q a value: give the pass a function", plan.Locate(&p.desc, &b), b.Name)
			}
			n++
		}
	}
	return nil
}
