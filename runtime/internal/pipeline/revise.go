package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Entry is what an edit may have changed of an entry point.
type Entry struct {
	Name            string
	Discards        bool
	Inputs, Outputs []desc.Varying
	// Use is nil unless it binds more than it did when it was generated.
	Use *Use
}

// Use is all that an entry point binds.
type Use struct {
	Slots   []desc.Slot
	Sampled []desc.Sampling
}

// ErrNotInLayout is wrapped by the error for a Use that a pipeline's layout was not made for.
var ErrNotInLayout = errors.New("its pipeline's layout does not allow that")

// A revision is a generated module as it has been edited in a running program. Its stages are
// new ones, so frames plan their passes again and get other programs. Nothing is changed in place.
type revision struct {
	module  *desc.Module
	entries []Entry
	stages  map[*desc.Stage]*desc.Stage // by the generated one
	tried   []*Program                  // made while it was checked, and held so that frames need not wait for them
}

// revisions holds the revision that stands for each generated module.
type revisions map[*desc.Module]*revision

// Revisions counts the edits so far. After each, frames must take their pipelines from Revised again.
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
			if err := checkUse(r.entryOf(*stage).Use, *stage, visibility, &p); err != nil {
				return nil, err
			}
			*stage = r.stage(*stage)
		}
		pipelines[i].Pipeline = &p
	}
	return pipelines, nil
}

func (r *revision) entryOf(s *desc.Stage) Entry {
	if i := slices.IndexFunc(r.entries, func(e Entry) bool { return e.Name == s.Entry }); i >= 0 {
		return r.entries[i]
	}
	return Entry{Discards: s.Discards, Inputs: s.Inputs, Outputs: s.Outputs}
}

func (r *revision) stage(generated *desc.Stage) *desc.Stage {
	if r.stages[generated] != nil {
		return r.stages[generated]
	}
	s := *generated
	s.Module, r.stages[generated] = r.module, &s
	entry := r.entryOf(generated)
	s.Discards, s.Inputs, s.Outputs = entry.Discards || s.WritesMask, entry.Inputs, entry.Outputs
	if use := entry.Use; use != nil {
		s.Sampled = use.Sampled
		s.Unused = slices.DeleteFunc(slices.Clone(s.Unused), func(slot desc.Slot) bool { return slices.Contains(use.Slots, slot) })
		s.Groups = slices.Clone(s.Groups)
		for _, slot := range use.Slots { // the edit may use a binding that only the pipeline's other stage had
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
