package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Modules returns the shader modules that the device's pipelines were generated from.
func (c *Cache) Modules() []*desc.Module {
	c.mu.Lock()
	defer c.mu.Unlock()
	var modules []*desc.Module
	for key := range c.shaders {
		if m := key.module; m.Path != plan.BuiltinPath && !c.revisedModules[m] && !slices.Contains(modules, m) {
			modules = append(modules, m)
		}
	}
	slices.SortFunc(modules, func(a, b *desc.Module) int { return strings.Compare(a.Path, b.Path) })
	return modules
}

// Replace makes the pipelines of a generated module again from an edited
// source, on the calling goroutine's time, and swaps them in between two frames.
// After an error the old ones stay. uses lists the entry points that now bind more.
// The edit must keep the module's entry points and layouts:
// package reload checks that, and calls Replace when a file is saved.
func (c *Cache) Replace(ctx context.Context, generated, edited *desc.Module, uses ...Use) error {
	if err := errors.Join(ctx.Err(), c.dev.Err(), c.checkEdit(generated, edited)); err != nil {
		return err
	}
	select {
	case c.replacing <- struct{}{}:
		defer func() { <-c.replacing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.needsRevision(generated, edited, uses) {
		return c.revise(ctx, generated, edited, uses)
	}
	c.forgetUnheld() // rather than make them again
	r := &replacement{cache: c, module: generated, edited: edited, remade: map[*Build]remade{}}
	r.shaders = map[desc.Forms]*future{0: c.startShader(edited, 0)}
	defer r.release()
	for {
		if err := r.wait(ctx); err != nil {
			return err
		}
		if r.advance() {
			return nil
		}
	}
}

// Edits counts the modules that have been replaced.
func (c *Cache) Edits() uint64 { return c.edits.Load() }

func (c *Cache) forgetUnheld() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.unheld {
		c.forget(p)
	}
	c.unheld = nil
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

// replacement is a module's next shaders and pipelines. Nothing else sees them
// until all are made. After the swap it holds the old ones instead.
type replacement struct {
	cache   *Cache
	module  *desc.Module
	edited  *desc.Module
	shaders map[desc.Forms]*future
	remade  map[*Build]remade // by the build that frames use
}

type remade struct {
	*Build
	program *Program
}

func (r *replacement) wait(ctx context.Context) error {
	if err := r.shaders[0].Wait(ctx); err != nil {
		return err
	}
	for current, next := range r.remade {
		if err := next.Wait(ctx); err != nil {
			return err
		}
		if current.Wait(ctx) != nil && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// advance starts the pipelines that are still to be remade, as a Compile may
// have added some. If there are none, it swaps, and reports so.
func (r *replacement) advance() (swapped bool) {
	c := r.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(r.remade)
	for _, p := range c.programs {
		if slices.ContainsFunc(p.Stages(), func(s *desc.Stage) bool { return s.Module == r.module }) {
			r.remake(p)
		}
	}
	if len(r.remade) > before {
		return false
	}
	c.edits.Add(1)
	r.swapShaders()
	r.swapPipelines()
	return true
}

func (r *replacement) remake(p *Program) {
	for _, current := range p.builds {
		if _, started := r.remade[current]; !started {
			next := &Build{buffers: current.buffers, strip: current.strip}
			r.cache.startPipeline(p, next, r.shaderOf)
			r.remade[current] = remade{next, p}
			r.cache.hold(p)
		}
	}
}

func (r *replacement) shaderOf(m *desc.Module, forms desc.Forms) *future {
	if m != r.module {
		return r.cache.shader(m, forms)
	}
	if forms &= r.edited.Offered(forms); r.shaders[forms] == nil {
		r.shaders[forms] = r.cache.startShader(r.edited, forms)
	}
	return r.shaders[forms]
}

func (r *replacement) swapShaders() {
	c, old := r.cache, map[desc.Forms]*future{}
	for key, shader := range c.shaders {
		if key.module == r.module {
			old[key.forms] = shader
			delete(c.shaders, key)
		}
	}
	for forms, shader := range r.shaders {
		c.shaders[shaderKey{r.module, forms}] = shader
	}
	c.replaced[r.module], r.shaders = r.edited, old
}

func (r *replacement) swapPipelines() {
	for current, next := range r.remade {
		if current.err == nil {
			current.handle, next.handle = next.handle, current.handle
			continue
		}
		// No draw has it, and the first that needs it makes it again.
		next.program.builds = slices.DeleteFunc(slices.Clone(next.program.builds), func(b *Build) bool { return b == current })
	}
}

func (r *replacement) release() {
	c := r.cache
	for _, next := range r.remade {
		c.discard(&next.future, next.program.kind())
	}
	for _, shader := range r.shaders {
		c.discard(shader, driver.KindShader)
	}
	for _, next := range r.remade {
		c.Drop(next.program)
	}
}
