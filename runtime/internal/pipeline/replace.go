package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"weak"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Declared is a frame's passes as they were declared.
type Declared struct {
	plan.Graph
	Names    []string          // by pass: what messages call it
	Variants [][]plan.Pipeline // by pass: the variants that its function has asked for since Compile
}

// Subscription holds what edits are tried on for one frame, or nil once that is closed.
type Subscription struct{ atomic.Pointer[Declared] }

// Subscribe returns a subscription, which lasts for as long as the caller keeps it.
func (c *Cache) Subscribe() *Subscription {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.frames) == cap(c.frames) {
		c.frames = slices.DeleteFunc(c.frames, func(p weak.Pointer[Subscription]) bool { return p.Value() == nil })
	}
	s := new(Subscription)
	c.frames = append(c.frames, weak.Make(s))
	return s
}

// Modules returns the shader modules that the device's pipelines were generated from.
func (c *Cache) Modules() []*desc.Module {
	c.mu.Lock()
	defer c.mu.Unlock()
	modules := slices.Collect(maps.Keys(c.revisions))
	for key := range c.shaders {
		if m := key.module; m.Path != plan.BuiltinPath && !c.edits[m] && !slices.Contains(modules, m) {
			modules = append(modules, m)
		}
	}
	slices.SortFunc(modules, func(a, b *desc.Module) int { return strings.Compare(a.Path, b.Path) })
	return modules
}

// Replace plans every frame with an edited module in place of a generated one, and makes the pipelines
// that those then need. If all goes well, each frame takes the edit when it is next rendered.
// An entry point that is not among entries does what it did. The edit must keep the module's entry points
// and layouts: package reload checks that, and calls Replace when a file is saved.
func (c *Cache) Replace(ctx context.Context, generated, edited *desc.Module, entries ...Entry) error {
	if err := errors.Join(ctx.Err(), c.dev.Err(), c.checkEdit(generated, edited)); err != nil {
		return err
	}
	select {
	case c.replacing <- struct{}{}:
		defer func() { <-c.replacing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	r := &revision{module: new(*edited), entries: entries, stages: map[*desc.Stage]*desc.Stage{}}
	// Which options its pipelines take is the generator's to say, and no edit changes that.
	r.module.Features, r.module.Linking = generated.Features, generated.Linking
	r.module.Overrides, r.module.Choices = generated.Overrides, generated.Choices
	if err := c.try(ctx, generated, r); err != nil {
		c.dismiss(r)
		return err
	}
	c.dismiss(c.accept(generated, r))
	return nil
}

func (c *Cache) checkEdit(generated, edited *desc.Module) error {
	if generated == nil || edited == nil {
		return errors.New("a module to replace, or its replacement, is nil")
	}
	for _, need := range edited.Needs {
		if !c.dev.Info.Offers(need.Feature) {
			return fmt.Errorf("%v: the shader needs the feature %q, which this device lacks", need.At, need.Feature)
		}
	}
	for _, gap := range edited.NativeGaps {
		device := &c.dev.Info.Capabilities
		if plan.GapOf(edited, gap.Entry, device) != nil && plan.GapOf(generated, gap.Entry, device) == nil {
			return fmt.Errorf("%v: "+plan.GapFormat, gap.At, gap.What)
		}
	}
	return nil
}

// try makes a revision's shader, and the pipelines that each frame would need with it.
func (c *Cache) try(ctx context.Context, generated *desc.Module, r *revision) error {
	c.mu.Lock()
	next := revisions{}
	maps.Copy(next, c.revisions)
	next[generated], c.edits[r.module] = r, true
	shader := c.shader(r.module, 0)
	frames, err := c.framesWith(next)
	c.mu.Unlock()
	if err != nil {
		return err
	}
	if err := shader.Wait(ctx); err != nil {
		return err
	}
	var programs []plan.Program
	for _, frame := range frames {
		more, err := frame.programsOf(r.module)
		if err != nil {
			return err
		}
		programs = append(programs, more...)
	}
	if err := c.tryOnSpare(ctx, r.module, programs); err != nil {
		return err
	}
	return c.makeAll(ctx, r, programs)
}

// makeAll makes some programs of a revision, which holds them.
func (c *Cache) makeAll(ctx context.Context, r *revision, programs []plan.Program) error {
	var making []*Build
	for i := range programs {
		p, err := c.Hold(&programs[i], c.RowForms(&programs[i]), nil)
		if err != nil {
			return err
		}
		r.tried, making = append(r.tried, p), append(making, c.Prepare(p)...)
	}
	for _, build := range making {
		if err := build.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// framesWith returns the passes of each frame under some revisions. It is called with mu held.
func (c *Cache) framesWith(all revisions) (frames []*Declared, _ error) {
	for _, frame := range c.frames {
		var declared *Declared
		if s := frame.Value(); s != nil {
			declared = s.Load()
		}
		if declared == nil {
			continue
		}
		revised := &Declared{Graph: declared.Graph}
		revised.Passes = nil
		for i, p := range declared.Passes {
			pipelines, err := all.apply(slices.Concat(p.Pipelines, declared.Variants[i]))
			if err != nil {
				return nil, err
			}
			pass := *p
			pass.Name, pass.Pipelines = declared.Names[i], slices.Clip(pipelines[:len(p.Pipelines)])
			revised.Passes, revised.Variants = append(revised.Passes, &pass), append(revised.Variants, pipelines[len(p.Pipelines):])
		}
		frames = append(frames, revised)
	}
	return frames, nil
}

// programsOf plans a frame, and returns its programs that have a stage of a module.
func (d *Declared) programsOf(m *desc.Module) ([]plan.Program, error) {
	planned, err := plan.Make(&d.Graph)
	if err != nil {
		return nil, err
	}
	programs := slices.Concat(planned.Pipelines...)
	for pass, variants := range d.Variants {
		for _, v := range variants {
			if !hasStageOf(v.Pipeline, m) {
				continue
			}
			p, _, err := plan.CheckVariant(&d.Graph, make([][]plan.Pipeline, len(d.Passes)), pass, v)
			if err != nil {
				return nil, err
			}
			programs = append(programs, p)
		}
	}
	return slices.DeleteFunc(programs, func(p plan.Program) bool { return !hasStageOf(&p.Pipeline, m) }), nil
}

func hasStageOf(p *desc.Pipeline, m *desc.Module) bool {
	return slices.ContainsFunc(p.Stages(), func(s *desc.Stage) bool { return s.Module == m })
}

// accept makes a revision the one that stands for a generated module, and returns the one that did.
func (c *Cache) accept(generated *desc.Module, r *revision) *revision {
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.revisions[generated]
	if old == nil {
		old = &revision{module: generated}
	}
	c.revisions[generated] = r
	c.revised.Add(1)
	return old
}

// dismiss releases what was made of a revision that is refused or replaced, as soon as no frame holds it.
func (c *Cache) dismiss(r *revision) {
	for _, p := range r.tried {
		c.Drop(p)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outdated[r.module] = true
	c.unheld = slices.DeleteFunc(c.unheld, func(p *Program) bool {
		outdated := c.isOutdated(p)
		if outdated {
			c.forget(p)
		}
		return outdated
	})
	c.dropOutdatedShaders()
}

// isOutdated is called with mu held.
func (c *Cache) isOutdated(p *Program) bool {
	return len(c.outdated) > 0 && slices.ContainsFunc(p.Stages(), func(s *desc.Stage) bool { return c.outdated[s.Module] })
}

// dropOutdatedShaders releases those that no program has a stage of. It is called with mu held.
func (c *Cache) dropOutdatedShaders() {
	unused := maps.Clone(c.outdated)
	for _, p := range c.programs {
		for _, s := range p.Stages() {
			delete(unused, s.Module)
		}
	}
	for key, shader := range c.shaders {
		if unused[key.module] {
			c.discard(shader, driver.KindShader)
			delete(c.shaders, key)
		}
	}
}
