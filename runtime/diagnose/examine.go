package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// output is a texture that a step has written.
type output struct {
	*plan.Use
	texels
}

// examine adds the findings of a step that has just run.
func (e *examiner) examine(s *step, passed map[driver.Handle]bool, later []*step) {
	if e.err != nil {
		return
	}
	e.findUnset(s)
	before := len(e.report)
	shown := e.findIdle(s)
	if shown != nil { // one idle pipeline among busy ones is common, and explains nothing
		before = len(e.report)
	}
	if s.Kind == plan.Render {
		shown = slices.DeleteFunc(shown, func(p *pipeline) bool { return e.findInvisible(s, p, passed) })
		for _, p := range shown {
			e.findPartial(s, p)
		}
	}
	var outputs []output
	for i := range s.Uses {
		if use := &s.Uses[i]; use.Writes && !use.Resource.Buffer && s.Kind != plan.Mips {
			if seen := e.look(e.memoryOf(use), use.View); seen.count > 0 {
				outputs = append(outputs, output{use, seen})
			}
		}
	}
	if !e.firstNaN {
		e.firstNaN = e.findNaN(s, shown, outputs)
	}
	e.findFlat(s, shown, outputs, later, len(e.report) > before)
}

// findUnset reports the uniforms and the storage that a step reads, and that nothing has written.
// Storage that a later step writes is the state of a simulation, which may well start as zeros.
func (e *examiner) findUnset(s *step) {
	for _, p := range s.pipelines {
		for _, b := range p.bound {
			switch {
			case !b.untouched || e.unset[b.with.Object] || b.Type == desc.SampledTexture:
				continue
			case b.Type == desc.Uniform:
				e.add(Unset, s.Name, "Its buffer holds only zeros. Call Set on it before the frame, or make it with NewBufferOf.",
					"%v: the uniform %s was never set", b.At, b.quoted())
			case !e.written[&b.with.Resource]:
				e.add(Unset, s.Name, sentences("It holds only zeros. Write it before the frame, or add the pass that fills it.", e.whySwitchedOff()),
					"%v: the storage %s is read, but was never written", b.At, b.quoted())
			}
			e.unset[b.with.Object] = true
		}
	}
}

// quoted returns the name of a binding, with that of its resource if the two differ.
func (b *bound) quoted() string {
	if b.Name == b.with.Label() {
		return strconv.Quote(b.Name)
	}
	return fmt.Sprintf("%q (which is %q)", b.Name, b.with.Label())
}

// needlesslyDropped returns the passes that do not run, unless some pass is switched off, which may be why.
func (e *examiner) needlesslyDropped() []plan.Dropped {
	if e.switchedOff() != nil {
		return nil
	}
	dropped := slices.DeleteFunc(slices.Clone(e.in.Plan.Dropped), func(d plan.Dropped) bool { return e.in.Passes[d.Pass].StandsIn })
	slices.SortFunc(dropped, func(a, b plan.Dropped) int { return a.Pass - b.Pass })
	return dropped
}

// reportDropped reports the dropped passes that come before one, and returns the rest.
func (e *examiner) reportDropped(dropped []plan.Dropped, before int) []plan.Dropped {
	for ; len(dropped) > 0 && dropped[0].Pass < before; dropped = dropped[1:] {
		e.add(Idle, dropped[0].Name, e.whyDropped(dropped[0]), "it does not run")
	}
	return dropped
}

// findIdle reports the pipelines of a step that did no work, and returns the others.
func (e *examiner) findIdle(s *step) (busy []*pipeline) {
	if s.pass == nil {
		return nil
	}
	did := map[plan.Kind]string{plan.Render: "drew", plan.Compute: "dispatched"}[s.Kind]
	var names []string
	for _, declared := range s.pass.Pipelines {
		if !slices.Contains(names, declared.Name) {
			names = append(names, declared.Name)
		}
	}
	if names != nil && s.pipelines == nil {
		e.add(Idle, s.Name, whyUncalled(s), "it %s nothing", did)
		return nil
	}
	for _, name := range names {
		p := s.pipeline(name)
		if cause := whyIdle(s, p); cause != "" {
			e.add(Idle, s.Name, cause, "the pipeline %q %s nothing", name, did)
		} else {
			busy = append(busy, p)
		}
	}
	return busy
}

// findInvisible reports a pipeline that drew and changed no pixel, and returns whether it did.
func (e *examiner) findInvisible(s *step, p *pipeline, passed map[driver.Handle]bool) bool {
	if !slices.ContainsFunc(p.builds, func(c record.Call) bool { return passed[c.Handle] }) {
		if p.some(func(program *plan.Program) bool { return writesBindings(program) && program.Fragment.Discards }) ||
			p.some(countsInStencil) && e.passes(s, p, probe{cull: true, rects: true}) {
			return false // it works through fragments that fail
		}
		e.add(Invisible, s.Name, e.whyInvisible(s, p), "no fragment of the pipeline %q passed", p.name)
		return true
	}
	if p.first().FullScreen() { // an overlay is often clear
		return false
	}
	cause := e.whyTransparent(s, p)
	if cause != "" {
		e.add(Invisible, s.Name, cause, "the fragments of the pipeline %q pass, but change no colour", p.name)
	}
	return cause != ""
}

func countsInStencil(p *plan.Program) bool {
	return slices.ContainsFunc([]desc.StencilFace{p.State.Stencil.Front, p.State.Stencil.Back}, func(f desc.StencilFace) bool {
		return f.Fail != desc.StencilKeep || f.DepthFail != desc.StencilKeep
	})
}

// startsWithNaN reports whether a pass that is about to run finds a NaN in what it writes.
func (e *examiner) startsWithNaN(s *step) bool {
	for _, p := range s.pipelines {
		if e.storedNaN(s, p) != "" {
			return true
		}
	}
	return slices.ContainsFunc(s.Uses, func(use plan.Use) bool {
		keeps := use.Ops.Load == driver.LoadKeep || use.Role == plan.Storage
		return use.Writes && keeps && use.Resource.Life != plan.Transient && holdsNaN(use.Resource.Format) && e.look(e.memoryOf(&use), use.View).nans > 0
	})
}

// storedNaN returns the place of a NaN in the buffers that a pipeline can write, or "".
func (e *examiner) storedNaN(s *step, p *pipeline) (at string) {
	for _, b := range p.bound {
		if at == "" && b.Type == desc.Storage {
			at = e.find(s, &b, hasNaN)
		}
	}
	return at
}

// findNaN reports a NaN that a step wrote, and returns whether there is one.
func (e *examiner) findNaN(s *step, shown []*pipeline, outputs []output) bool {
	const where = "%q at %d of %d texels, first at (%d, %d)"
	for _, p := range shown { // a target that is not float turns a NaN into 0, so each stage runs again on one that is
		for _, target := range s.colorTargets() {
			f := target.Resource.Format
			if holdsNaN(f) && !slices.ContainsFunc(outputs, func(out output) bool { return out.Resource == target.Resource && out.nans > 0 }) {
				continue
			}
			if t := e.shade(s, p, target); t.nans > 0 {
				e.add(NaN, s.Name, e.whyNaN(s, p), "the pipeline %q wrote NaN to "+where, p.name, target.Resource.Name, t.nans, t.count, t.firstNaN.X, t.firstNaN.Y)
				return true
			}
		}
		if at := e.storedNaN(s, p); at != "" {
			e.add(NaN, s.Name, e.whyNaNIsLeft(s, p), "the pipeline %q left NaN in %s", p.name, at)
			return true
		}
	}
	for _, out := range outputs {
		if out.nans > 0 {
			e.add(NaN, s.Name, e.whyNaNIsLeft(s, shown...), "it left NaN in "+where, out.Resource.Name, out.nans, out.count, out.firstNaN.X, out.firstNaN.Y)
			return true
		}
	}
	return false
}

func (s *step) colorTargets() (targets []*plan.Use) {
	for i := range s.Uses {
		if s.Uses[i].Role == plan.Color {
			targets = append(targets, &s.Uses[i])
		}
	}
	return targets
}

// findFlat reports a step that shades and leaves all of its textures one colour, unless a finding explains that.
// An earlier finding explains nothing of a step that also reads a picture, so a target that is rightly blank hides no fault.
func (e *examiner) findFlat(s *step, shown []*pipeline, outputs []output, later []*step, explained bool) {
	follows := slices.ContainsFunc(s.Uses, func(use plan.Use) bool { return e.suspect[use.Resource] }) &&
		!slices.ContainsFunc(s.Uses, func(use plan.Use) bool { return e.pictures[use.Resource] })
	flat := outputs != nil && !slices.ContainsFunc(outputs, func(out output) bool { return !out.isFlat() || out.isMask(shown) })
	if at := slices.IndexFunc(shown, s.shades); flat && !explained && !follows && at >= 0 && !s.isBackground(shown, later) {
		e.report, explained = append(e.report, flatFinding(s, outputs[0], e.whyFlat(s, shown[at], outputs[0]))), true
	}
	for _, use := range s.Uses {
		e.suspect[use.Resource] = e.suspect[use.Resource] || use.Writes && (explained || follows)
	}
	for _, out := range outputs {
		e.pictures[out.Resource] = !out.isFlat() && out.nans == 0
		delete(e.flat, out.Resource)
		if out.isFlat() {
			e.flat[out.Resource] = s
		}
		if out.Resource.Life != plan.Screen {
			continue
		}
		e.flatScreen = nil
		if out.isFlat() {
			e.flatScreen = new(flatFinding(s, out, cmp.Or(e.whySwitchedOff(), "Nothing is drawn over its clear value or its background.")))
		}
	}
}

// isMask reports whether a target has its picture in its alpha. That of a mesh may only show where the mesh is.
func (out output) isMask(shown []*pipeline) bool {
	return out.low[3] != out.high[3] && out.Resource.Life != plan.Screen &&
		!slices.ContainsFunc(shown, func(p *pipeline) bool { return p.first().Vertex != nil })
}

func flatFinding(s *step, out output, cause string) Finding {
	channels := format.Of(out.Resource.Format).Channels
	return Finding{Flat, s.Name, fmt.Sprintf("it left %q one colour, %s", out.Resource.Name, out.colour(channels)), cause}
}

// shades reports whether one of a step's pipelines is meant to make a picture, and not only depth or stencil.
func (s *step) shades(p *pipeline) bool { return p.first().Fragment != nil || s.Kind == plan.Compute }

// isBackground reports whether a step only fills its targets, for a later one to draw over.
func (s *step) isBackground(shown []*pipeline, later []*step) bool {
	for _, p := range shown {
		if p.first().Vertex != nil || slices.ContainsFunc(p.bound, func(b bound) bool { return b.Type == desc.SampledTexture }) {
			return false
		}
	}
	return slices.ContainsFunc(later, func(next *step) bool {
		return slices.ContainsFunc(next.colorTargets(), func(target *plan.Use) bool {
			return target.Ops.Load == driver.LoadKeep && slices.ContainsFunc(s.Uses, func(use plan.Use) bool { return use.Writes && use.Store == target.Store })
		})
	})
}
