package record

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/option"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// family is a pipeline that a constructor made, and its variants. They share their materials and
// values. So only one of them is live at a time, and takes those over from the one before.
type family struct {
	base    *Pipeline
	planned plan.Pipeline // the base's
	current *Pipeline     // while the pass's function runs, the live one, unless that is the base

	mu       sync.Mutex
	key      []byte
	variants map[string]*Pipeline // by the pipeline that Variant was called on, and the options
}

// member is a pipeline's place in its family.
type member struct {
	family *family
	id     store.ID // zero for the base
	err    error    // why its options are refused
}

// maxNamed is how many lists of options a family remembers.
const maxNamed = 4096

// Variant returns the pipeline with more options. Any goroutine may call it.
func (p *Pipeline) Variant(options []desc.Option) *Pipeline {
	if p.unset() {
		return p
	}
	f := p.family
	f.mu.Lock()
	defer f.mu.Unlock()
	var err error
	f.key, err = option.AppendKey(binary.LittleEndian.AppendUint64(f.key[:0], uint64(p.id)), options)
	v := f.variants[string(f.key)]
	if v != nil && err == nil {
		return v
	}
	v = &Pipeline{pass: p.pass, desc: p.desc, groups: p.groups, member: member{family: f, id: store.NewID(), err: p.err}}
	if err != nil {
		v.err = err
	} else {
		if err := v.apply(option.Copy(options)); err != nil {
			v.err = err
		}
		f.remember(v)
	}
	if !p.pass.joined.Load() {
		p.pass.Refuse(v.blame(v.err))
		p.pass.pipelines, p.pass.Pipelines = append(p.pass.pipelines, v), append(p.pass.Pipelines, v.planned())
	}
	return v
}

func (f *family) remember(v *Pipeline) {
	if f.variants == nil {
		f.variants = map[string]*Pipeline{}
	}
	for key := range f.variants {
		if len(f.variants) < maxNamed {
			break
		}
		delete(f.variants, key) // a variant that is forgotten still works for whoever holds it
	}
	f.variants[string(f.key)] = v
}

// named returns the variants that the family remembers, the oldest first.
func (f *family) named() []*Pipeline {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.SortedFunc(maps.Values(f.variants), func(a, b *Pipeline) int { return int(a.id - b.id) })
}

// apply gives the pipeline's description some options.
func (p *Pipeline) apply(options []desc.Option) (err error) {
	p.desc.State, err = option.ApplyAll(p.desc.State, options)
	p.desc.Choose()
	return err
}

func (p *Pipeline) isVariant() bool { return p.family != nil && p != p.family.base }

// planned returns a variant as the planner takes it. Where its features use a
// binding that the constructor's group lacks, that group is left to the draws.
func (p *Pipeline) planned() plan.Pipeline {
	planned := plan.Pipeline{Pipeline: &p.desc, Bound: slices.Clone(p.family.planned.Bound)}
	for group, bound := range planned.Bound {
		for i, with := range bound {
			if with.Resource == nil && usesResource(&p.desc, group, p.desc.Groups[group].Bindings[i]) {
				planned.Bound[group] = nil
			}
		}
	}
	return planned
}

// blame says which pipeline an error, which may be nil, is about.
func (p *Pipeline) blame(err error) error {
	switch {
	case err == nil:
		return nil
	case p.isVariant():
		return fmt.Errorf("a variant of the pipeline %q: %w", p.desc.Name, err)
	}
	return fmt.Errorf("the pipeline %q: %w", p.desc.Name, err)
}
