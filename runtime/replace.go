package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// ErrInterfaceChanged is wrapped by the error of a Replace that would change what Go sees.
var ErrInterfaceChanged = errors.New("the edit changes what Go sees: regenerate and restart")

// replacement is a pipeline that is being made to take a variant's place.
type replacement struct {
	future
	program *program
	variant *variant
}

// Replace makes the pipelines of a generated module again from an edited
// source, on the calling goroutine's time, and swaps them in between two frames.
// After an error the old ones stay. Package reload calls it whenever a file is saved.
func (d *Device) Replace(ctx context.Context, generated, edited *desc.Module) error {
	if edited.Interface != generated.Interface {
		return fmt.Errorf("%s: %w", edited.Path, ErrInterfaceChanged)
	}
	for _, need := range edited.Needs {
		if !d.info.Has(need.Feature) {
			return fmt.Errorf("%v: the shader needs the feature %q, which this device lacks", need.At, need.Feature)
		}
	}
	d.replacing.Lock()
	defer d.replacing.Unlock()
	fresh := d.startShader(edited)
	if <-fresh.done; fresh.err != nil {
		return fresh.err
	}
	old, replacements := d.startReplacements(generated, fresh)
	var err error
	for _, r := range replacements {
		<-r.variant.done
		if <-r.done; err == nil {
			err = r.err
		}
	}
	if err == nil {
		err = ctx.Err()
	}
	d.finishReplacements(generated, old, replacements, err == nil)
	return err
}

// startReplacements makes a shader the one for a module, and starts every pipeline of that again.
func (d *Device) startReplacements(generated *desc.Module, fresh *shader) (old *shader, replacements []*replacement) {
	d.mu.Lock()
	defer d.mu.Unlock()
	old, d.shaders[generated] = d.shaders[generated], fresh
	for _, p := range d.programs {
		if !slices.ContainsFunc(p.Stages(), func(s *desc.Stage) bool { return s.Module == generated }) {
			continue
		}
		for _, v := range p.variants {
			p.holders++
			r := &replacement{program: p, variant: v}
			d.startPipeline(&r.future, p, v)
			replacements = append(replacements, r)
		}
	}
	return old, replacements
}

// finishReplacements swaps the new pipelines in, or else takes the new shader back. It releases the losers.
func (d *Device) finishReplacements(generated *desc.Module, loser *shader, replacements []*replacement, swap bool) {
	d.mu.Lock()
	if !swap && loser != nil {
		loser, d.shaders[generated] = d.shaders[generated], loser
	}
	var making []*variant // some may have begun with the losing shader
	for _, p := range d.programs {
		making = append(making, p.variants...)
	}
	d.mu.Unlock()
	d.whenIdle(func() {
		for _, r := range replacements {
			if swap {
				r.handle, r.variant.handle = r.variant.handle, r.handle
			}
			d.releasePipeline(r.program, r.handle)
		}
	})
	for _, r := range replacements {
		d.dropProgram(r.program)
	}
	for _, v := range making {
		<-v.done
	}
	if loser != nil {
		if <-loser.done; loser.err == nil {
			d.driver.Release(driver.KindShader, loser.handle)
		}
	}
}
