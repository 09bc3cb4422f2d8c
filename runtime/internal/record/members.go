package record

import (
	"cmp"
	"errors"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// maxVariants is how many variants a pass keeps, beyond those that were planned, unless its last two renderings asked for more.
const maxVariants = 256

// admit checks a variant that is new to a pass of a frame, at the sizes of a plan, and adds it.
func (r *Recorder) admit(pass *Live, v *Pipeline, passes []*Live, sized *plan.Plan) (*livePipeline, error) {
	if v.err != nil {
		return nil, v.blame(v.err)
	}
	revised, err := r.dev.Pipelines.Revised([]plan.Pipeline{v.planned()})
	if err != nil {
		return nil, v.blame(err)
	}
	described, needs, err := r.checkVariant(pass, revised[0], passes, sized)
	if err != nil {
		return nil, v.blame(err)
	}
	r.makeRoom(pass)
	blended := pass.blendsByConstant
	m, _, err := r.add(pass, v, &described)
	if err != nil {
		return nil, v.blame(err)
	}
	r.needs.add(needs)
	r.admitted = true
	if described.Constrains(pass.constraining) {
		settled := revised[0]
		settled.Pipeline = new(*settled.Pipeline)
		settled.State.DepthTest, settled.State.DepthWrite = described.State.DepthTest, described.State.DepthWrite
		pass.constraining = append(pass.constraining, settled)
	}
	if pass == r.pass {
		m.begin()
		r.plain = r.plain || pass.plain
		if !blended && pass.blendsByConstant && r.state[driver.SetBlendConstant-driver.SetViewport] == (args{}) {
			r.body = append(r.body, driver.Command{Op: driver.SetBlendConstant}) // wgpu has no default for it, and the pass began before it was needed
		}
	}
	return m, nil
}

// checkVariant checks a variant against its own pass, and against the others only if it must.
func (r *Recorder) checkVariant(pass *Live, v plan.Pipeline, passes []*Live, sized *plan.Plan) (plan.Program, desc.Capabilities, error) {
	g := plan.Graph{Passes: []*plan.Pass{&pass.Pass}, Screen: sized.Screen, Resized: sized.Resized, Partial: sized.Partial, Device: &r.dev.Info.Capabilities}
	if program, needs, ok := plan.CheckVariantAlone(g, pass.constraining, v); ok {
		program.Reversed = pass.pipelines[0].planned.Reversed
		return program, needs, nil
	}
	g.Passes = nil
	var earlier [][]plan.Pipeline
	for _, p := range passes {
		g.Passes, earlier = append(g.Passes, &p.Pass), append(earlier, p.constraining)
	}
	return plan.CheckVariant(&g, earlier, slices.Index(passes, pass), v)
}

// TakeAdmitted reports whether a pass has taken a new variant since the last call.
func (r *Recorder) TakeAdmitted() bool {
	admitted := r.admitted
	r.admitted = false
	return admitted
}

// makeRoom drops the variants that a pass has not asked for the longest, while it has too many.
func (r *Recorder) makeRoom(pass *Live) {
	planned := len(pass.Declaration.pipelines)
	for len(pass.pipelines) >= planned+maxVariants {
		oldest := slices.MinFunc(pass.pipelines[planned:], func(a, b *livePipeline) int { return cmp.Compare(a.wanted, b.wanted) })
		if oldest.wanted+1 >= r.renderings {
			return
		}
		pass.pipelines = without(pass.pipelines, oldest)
		delete(pass.members, oldest.declared)
		for _, f := range oldest.known {
			pass.held.programs = without(pass.held.programs, f.program)
			r.dev.Pipelines.Drop(f.program)
		}
	}
}

// without removes the first of the elements that equal one.
func without[T comparable](list []T, one T) []T {
	at := slices.Index(list, one)
	return slices.Delete(list, at, at+1)
}

// Join readies a pass for the frame, and returns the pipelines to wait for.
func (r *Recorder) Join(p *Live, programs []plan.Program) (making []*pipeline.Build, _ error) {
	d := r.dev
	p.held = &passHoldings{values: r.values, tables: map[string]*arena.Table{}, segments: d.bundles.NewSegments()}
	r.passes[p.held] = struct{}{}
	if p.Custom {
		p.held.values = arena.New(d.Device, p.Name+" values")
	}
	p.plain = p.Kind != plan.Render || !p.Custom || d.Off&Bundles != 0
	for i := range programs {
		_, builds, err := r.add(p, p.Declaration.pipelines[i], &programs[i])
		if err != nil {
			return nil, err
		}
		making = append(making, builds...)
	}
	r.needs.declared(p)
	p.Declared.joined.Store(true)
	return making, nil
}

// add gives a pass a pipeline, and returns the builds that it has started.
func (r *Recorder) add(p *Live, declared *Pipeline, described *plan.Program) (*livePipeline, []*pipeline.Build, error) {
	l, builds, err := newLivePipeline(r, p, declared, described)
	if err != nil {
		return nil, nil, err
	}
	p.pipelines, p.members[declared] = append(p.pipelines, l), l
	p.plain = p.plain || described.UsesStencil() // wgpu does not carry the stencil reference into a bundle
	p.blendsByConstant = p.blendsByConstant || described.UsesBlendConstant()
	return l, builds, nil
}

// Warm checks every variant of a pass that has been named, and starts its pipelines for every mesh layout. Call it between frames.
func (r *Recorder) Warm(pass *Live, passes []*Live, sized *plan.Plan) (making []*pipeline.Build, _ error) {
	var errs []error
	for _, declared := range pass.Declaration.pipelines {
		if declared.isVariant() {
			continue
		}
		for _, v := range declared.family.named() {
			if m := pass.members[v]; m != nil {
				m.wanted = r.renderings
			} else if _, err := r.admit(pass, v, passes, sized); err != nil {
				errs = append(errs, err)
			}
		}
	}
	for _, l := range pass.pipelines {
		making = append(making, l.prepareForms()...)
	}
	return making, errors.Join(errs...)
}
