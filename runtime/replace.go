package runtime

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
func (d *Device) Modules() []*desc.Module {
	d = d.orNone()
	d.mu.Lock()
	defer d.mu.Unlock()
	var modules []*desc.Module
	for m := range d.shaders {
		if m.Path != plan.BuiltinPath {
			modules = append(modules, m)
		}
	}
	slices.SortFunc(modules, func(a, b *desc.Module) int { return strings.Compare(a.Path, b.Path) })
	return modules
}

// Replace makes the pipelines of a generated module again from an edited
// source, on the calling goroutine's time, and swaps them in between two frames.
// After an error the old ones stay. The edit must keep the module's entry points
// and layouts: package reload checks that, and calls Replace when a file is saved.
func (d *Device) Replace(ctx context.Context, generated, edited *desc.Module) error {
	d = d.orNone()
	if err := errors.Join(ctx.Err(), d.usable(), d.checkEdit(generated, edited)); err != nil {
		return err
	}
	select {
	case d.replacing <- struct{}{}:
		defer func() { <-d.replacing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	d.whenIdle(func() { // rather than make them again
		for _, p := range d.unheld {
			d.forget(p)
		}
		d.unheld = nil
	})
	r := &replacement{dev: d, module: generated, shader: d.startShader(edited), remade: map[*variant]remade{}}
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

func (d *Device) checkEdit(generated, edited *desc.Module) error {
	if generated == nil || edited == nil {
		return errors.New("a module to replace, or its replacement, is nil")
	}
	for _, need := range edited.Needs {
		if !d.info.Has(need.Feature) {
			return fmt.Errorf("%v: the shader needs the feature %q, which this device lacks", need.At, need.Feature)
		}
	}
	return nil
}

// replacement is a module's next shader and pipelines. Nothing else sees them
// until all are made. After the swap it holds the old ones instead.
type replacement struct {
	dev    *Device
	module *desc.Module
	shader *future
	remade map[*variant]remade // by the variant that frames use
}

type remade struct {
	*variant
	program *program
}

func (r *replacement) wait(ctx context.Context) error {
	if err := r.shader.wait(ctx); err != nil {
		return err
	}
	for current, next := range r.remade {
		if err := next.wait(ctx); err != nil {
			return err
		}
		if current.wait(ctx) != nil && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// advance starts the pipelines that are still to be remade, as a Compile may
// have added some. If there are none, it swaps, and reports so.
func (r *replacement) advance() (swapped bool) {
	d := r.dev
	d.mu.Lock()
	defer d.mu.Unlock()
	before := len(r.remade)
	for _, p := range d.programs {
		if slices.ContainsFunc(p.Stages(), func(s *desc.Stage) bool { return s.Module == r.module }) {
			r.remake(p)
		}
	}
	if len(r.remade) > before {
		return false
	}
	d.edited.Store(true)
	r.shader, d.shaders[r.module] = d.shaders[r.module], r.shader
	d.whenIdleLocked(r.swapPipelines)
	return true
}

func (r *replacement) remake(p *program) {
	for _, current := range p.variants {
		if _, started := r.remade[current]; !started {
			next := &variant{buffers: current.buffers, strip: current.strip}
			r.dev.startPipeline(p, next, r.shaderOf)
			r.remade[current] = remade{next, p}
			r.dev.hold(p)
		}
	}
}

func (r *replacement) shaderOf(m *desc.Module) *future {
	if m == r.module {
		return r.shader
	}
	return r.dev.shader(m)
}

func (r *replacement) swapPipelines() {
	for current, next := range r.remade {
		if current.err == nil {
			current.handle, next.handle = next.handle, current.handle
			continue
		}
		// No draw has it, and the first that needs it makes it again.
		next.program.variants = slices.DeleteFunc(slices.Clone(next.program.variants), func(v *variant) bool { return v == current })
	}
}

func (r *replacement) release() {
	d := r.dev
	d.whenIdle(func() {
		for _, next := range r.remade {
			d.discard(&next.future, next.program.kind())
		}
		if r.shader != nil {
			d.discard(r.shader, driver.KindShader)
		}
	})
	for _, next := range r.remade {
		d.dropProgram(next.program)
	}
}
