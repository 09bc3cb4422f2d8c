package record

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// maxVariants is how many variants a pass keeps, beyond those that were planned, unless its last two renderings asked for more.
const maxVariants = 256

// wake makes a pipeline, which may be nil, the live one of its family, if its pass's function is running.
func (p *Pipeline) wake() *livePipeline {
	if p == nil || p.pass.recorder == nil {
		p.misplaced()
		return nil
	}
	r, f := p.pass.recorder, p.family
	if f.current == nil || f.current.live == nil {
		f.current = f.base
	}
	from := f.current.live
	if from == nil {
		p.misplaced()
		return nil
	}
	m := r.pass.members[p]
	if m == nil {
		if r.err == nil {
			var err error
			m, err = r.admit(r.pass, p, r.Passes, r.Plan)
			r.fail(err)
		}
		if m == nil {
			return nil
		}
		if r.fallback() != Wait {
			m.making = m.prepareForms()
		}
	}
	m.wanted = r.renderings
	if m.making != nil {
		m = r.standIn(m)
	}
	if m != from {
		m.takeOver(from)
	}
	f.current.live = nil
	f.current, m.declared.live = m.declared, m
	return m
}

// takeOver gives a pipeline the materials and values of another of its family.
func (l *livePipeline) takeOver(from *livePipeline) {
	for i := range l.planned.Groups {
		if g, m := &l.groups[i], cmp.Or(from.groups[i].material, l.groups[i].declared); g.material != m {
			g.material, g.command.Handle, l.rebound = m, 0, true
			l.dirty |= 1 << i
		}
	}
	for i := range l.values {
		if v := &from.values[i]; v.set {
			l.setValue(&l.values[i], v.data)
		}
	}
}

// admit checks a variant that is new to a pass of a frame, at the sizes of a plan, and adds it.
func (r *Recorder) admit(pass *Live, v *Pipeline, passes []*Live, sized *plan.Plan) (*livePipeline, error) {
	if v.err != nil {
		return nil, v.blame(v.err)
	}
	g := plan.Graph{Screen: sized.Screen, Resized: sized.Resized, Device: &r.dev.Info.Capabilities}
	var earlier [][]plan.Pipeline
	for _, p := range passes {
		g.Passes, earlier = append(g.Passes, &p.Pass), append(earlier, p.constraining)
	}
	revised, err := r.dev.Pipelines.Revised([]plan.Pipeline{v.planned()})
	if err != nil {
		return nil, v.blame(err)
	}
	described, needs, err := plan.CheckVariant(&g, earlier, slices.Index(passes, pass), revised[0])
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
			r.body = append(r.body, driver.Command{Op: driver.SetBlendConstant}) // as beginRuns would have
		}
	}
	return m, nil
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
