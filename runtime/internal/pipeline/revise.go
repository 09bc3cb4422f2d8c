package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Use is all that an edited entry point binds, where that is more than it did when it was generated.
type Use struct {
	Entry   string
	Slots   []desc.Slot
	Sampled []desc.Sampling
}

// ErrNotInLayout is wrapped by the error for a Use that a pipeline's layout was not made for.
var ErrNotInLayout = errors.New("its pipeline's layout does not allow that")

// A revision is an edit of a module that uses more of its declared groups, or can no longer be batched. That
// changes what passes read or how, so it cannot be swapped in under them: its stages are new,
// and frames are planned again.
type revision struct {
	module *desc.Module
	uses   []Use
	stages map[*desc.Stage]*desc.Stage // by the generated one
}

// revisions holds the revision that stands for each generated module.
type revisions map[*desc.Module]*revision

// Declared holds a frame's passes as they were declared, so that an edit can be tried on them. A closed frame has none.
type Declared struct{ atomic.Pointer[plan.Graph] }

// NewDeclared returns a Declared that edits are tried on for as long as the caller keeps it.
func (c *Cache) NewDeclared() *Declared {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.frames) == cap(c.frames) {
		c.frames = slices.DeleteFunc(c.frames, func(p weak.Pointer[Declared]) bool { return p.Value() == nil })
	}
	d := new(Declared)
	c.frames = append(c.frames, weak.Make(d))
	return d
}

// Revisions counts the edits after which frames must take their pipelines from Revised again.
func (c *Cache) Revisions() uint64 { return c.revised.Load() }

// Revised returns a pass's pipelines with the stages that stand for theirs now.
func (c *Cache) Revised(declared []plan.Pipeline) ([]plan.Pipeline, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.revisions.apply(declared)
}

// apply is called with mu held.
func (all revisions) apply(declared []plan.Pipeline) ([]plan.Pipeline, error) {
	if len(all) == 0 {
		return declared, nil
	}
	pipelines := slices.Clone(declared)
	for i := range pipelines {
		p := *pipelines[i].Pipeline
		for visibility, stage := range map[desc.Visibility]**desc.Stage{desc.Vertex: &p.Vertex, desc.Fragment: &p.Fragment, desc.Compute: &p.Compute} {
			if *stage == nil || all[(*stage).Module] == nil {
				continue
			}
			r := all[(*stage).Module]
			if err := checkUse(r.useOf(*stage), *stage, visibility, &p); err != nil {
				return nil, err
			}
			*stage = r.stage(*stage)
		}
		pipelines[i].Pipeline = &p
	}
	return pipelines, nil
}

func (r *revision) useOf(s *desc.Stage) *Use {
	if i := slices.IndexFunc(r.uses, func(u Use) bool { return u.Entry == s.Entry }); i >= 0 {
		return &r.uses[i]
	}
	return nil
}

func (r *revision) stage(generated *desc.Stage) *desc.Stage {
	if r.stages[generated] != nil {
		return r.stages[generated]
	}
	s := *generated
	s.Module, r.stages[generated] = r.module, &s
	if use := r.useOf(generated); use != nil {
		s.Sampled = use.Sampled
		s.Unused = slices.DeleteFunc(slices.Clone(s.Unused), func(slot desc.Slot) bool { return slices.Contains(use.Slots, slot) })
		s.Groups = slices.Clone(s.Groups)
		for _, slot := range use.Slots { // it may be new to a group that its pipeline has
			if bindingAt(s.Groups, slot) == nil {
				s.Groups = append(s.Groups, make([]*desc.GroupLayout, max(0, slot.Group+1-len(s.Groups)))...)
				own := &desc.GroupLayout{Bindings: []desc.Binding{{Number: slot.Binding}}}
				if s.Groups[slot.Group] != nil {
					own.Bindings = slices.Concat(s.Groups[slot.Group].Bindings, own.Bindings)
				}
				s.Groups[slot.Group] = own
			}
		}
	}
	return &s
}

func bindingAt(groups []*desc.GroupLayout, slot desc.Slot) *desc.Binding {
	if slot.Group >= len(groups) || groups[slot.Group] == nil {
		return nil
	}
	bindings := groups[slot.Group].Bindings
	if i := slices.IndexFunc(bindings, func(b desc.Binding) bool { return b.Number == slot.Binding }); i >= 0 {
		return &bindings[i]
	}
	return nil
}

func checkUse(use *Use, s *desc.Stage, visibility desc.Visibility, p *desc.Pipeline) error {
	if use == nil {
		return nil
	}
	for _, slot := range use.Slots {
		if b := bindingAt(p.Groups, slot); b == nil || b.Visibility&visibility == 0 {
			return fmt.Errorf("%v: `%s` now uses binding %d of group %d, and %w", s.At, s.Entry, slot.Binding, slot.Group, ErrNotInLayout)
		}
	}
	for _, pair := range use.Sampled {
		texture, sampler := bindingAt(p.Groups, pair.Texture), bindingAt(p.Groups, pair.Sampler)
		if texture == nil || sampler == nil {
			return fmt.Errorf("%v: `%s` now samples what it does not bind, and %w", s.At, s.Entry, ErrNotInLayout)
		}
		if sampler.Type == desc.FilteringSampler && texture.Type == desc.SampledTexture && texture.Sample != desc.Float {
			return fmt.Errorf("%v: `%s` now samples `%s` with `%s`, and %w", s.At, s.Entry, texture.Name, sampler.Name, ErrNotInLayout)
		}
	}
	return nil
}

// needsRevision reports whether an edit must be a revision, as it must once the module has had one.
func (c *Cache) needsRevision(generated, edited *desc.Module, uses []Use) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(uses) > 0 || c.losesRows(generated, edited) || c.revisions[generated] != nil
}

// revise plans every frame with an edit and makes its pipelines. If all goes well, frames take it up when they next render.
func (c *Cache) revise(ctx context.Context, generated, edited *desc.Module, uses []Use) error {
	r := &revision{module: new(*edited), uses: uses, stages: map[*desc.Stage]*desc.Stage{}}
	// Which options its pipelines take is the generator's to say, and no edit changes that.
	r.module.Features, r.module.Overrides, r.module.Choices = generated.Features, generated.Overrides, generated.Choices
	c.mu.Lock()
	next := revisions{}
	maps.Copy(next, c.revisions)
	next[generated], c.revisedModules[r.module] = r, true
	shader := c.shader(r.module, 0)
	graphs, err := c.graphsWith(next)
	c.mu.Unlock()
	if err == nil {
		err = shader.Wait(ctx)
	}
	for _, g := range graphs {
		if err == nil {
			err = c.try(ctx, g)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		r, c.revisions = c.revisions[generated], next
		c.edits.Add(1)
		c.revised.Add(1)
	}
	for key, shader := range c.shaders {
		if r != nil && key.module == r.module { // it was refused, or has been superseded
			c.discard(shader, driver.KindShader)
			delete(c.shaders, key)
		}
	}
	return err
}

// graphsWith returns the passes of each frame under some revisions. It is called with mu held.
func (c *Cache) graphsWith(all revisions) (graphs []*plan.Graph, err error) {
	for _, frame := range c.frames {
		var declared *plan.Graph
		if d := frame.Value(); d != nil {
			declared = d.Load()
		}
		if declared == nil {
			continue
		}
		g := *declared
		g.Passes, g.Edited = slices.Clone(g.Passes), true
		for i, p := range g.Passes {
			g.Passes[i] = new(*p)
			if g.Passes[i].Pipelines, err = all.apply(p.Pipelines); err != nil {
				return nil, err
			}
		}
		graphs = append(graphs, &g)
	}
	return graphs, nil
}

// try plans a frame and makes its pipelines, which stay in the cache for the frame to find.
func (c *Cache) try(ctx context.Context, g *plan.Graph) error {
	planned, err := plan.Make(g)
	if err != nil {
		return err
	}
	var making []*Build
	for _, programs := range planned.Pipelines {
		for i := range programs {
			p, err := c.Hold(&programs[i], c.RowForms(&programs[i]), nil)
			if err != nil {
				return err
			}
			defer c.Drop(p)
			making = append(making, c.Prepare(p)...)
		}
	}
	for _, build := range making {
		if failed := build.Wait(ctx); err == nil {
			err = failed
		}
	}
	return errors.Join(err, ctx.Err())
}
