package plan

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// depthRun is the life of one subresource of a depth target, from one clear or copy to the next.
type depthRun struct {
	resource *Resource
	given    *[4]float64 // the value that its first pass clears it to
	copied   bool        // it starts with a copy or an upload
	loaded   bool        // it starts with what the texture held before the frame
	tests    []depthTest
}

// depthTest is a pipeline of a pass with a depth target.
type depthTest struct {
	pass *pass
	*Program
}

// checkDepth finds which depth targets have their far plane at 0, and refuses tests that nothing can pass.
// Neither depends on the order of a pass's pipelines.
func (p *planner) checkDepth() {
	runs := p.depthRuns()
	byResource := map[*Resource][]*depthRun{}
	for _, run := range runs {
		byResource[run.resource] = append(byResource[run.resource], run)
	}
	p.reversed = map[*Resource]bool{}
	for _, run := range runs {
		if run.copied && run.tests == nil {
			continue
		}
		r := run.resource
		if _, known := p.reversed[r]; !known {
			p.reversed[r] = p.isReversed(r, byResource[r])
		}
		reversed := run.isReversed(p.reversed[r])
		for _, t := range run.tests {
			t.Reversed = reversed
		}
		if !p.doubtful[r] && !p.Partial {
			run.check()
		}
	}
}

func (p *planner) depthRuns() (runs []*depthRun) {
	latest := map[subresource]*depthRun{}
	for _, ps := range p.passes {
		for _, a := range ps.accesses {
			if a.role != DepthStencil && a.role != To || a.image.Buffer || !a.image.info.Depth || a.Stencil && a.role == To {
				continue
			}
			r := a.Resource
			for sub := range p.current(r).each(a.Range) {
				key := subresource{Resource: r, mip: sub.Mip, layer: sub.Layer}
				run := latest[key]
				if run == nil || a.clear != nil || a.role == To || run.loaded && !r.Preserve && a.writes {
					run = &depthRun{resource: r, given: a.clear, copied: a.role == To}
					run.loaded = !run.copied && a.clear == nil && (r.Preserve || r.Life == Imported && !a.writes)
					latest[key], runs = run, append(runs, run)
				}
				for i := range ps.programs {
					run.tests = append(run.tests, depthTest{pass: ps, Program: &ps.programs[i]})
				}
			}
		}
	}
	return runs
}

// isReversed decides the direction of a target, and so its default clear value: by the
// pipelines that write over that value, or else by all that write, or else by all that test.
func (p *planner) isReversed(r *Resource, runs []*depthRun) bool {
	var all, overDefault []depthTest
	for _, run := range runs {
		all = append(all, run.tests...)
		if run.given == nil && !run.copied {
			overDefault = append(overDefault, run.tests...)
		}
	}
	if reversed, tells := atAnEnd(r.Clear); tells {
		return reversed
	}
	less, greater := directions(writers(overDefault))
	if less != nil && greater != nil && r.Clear == nil && !p.isForeign(r) && !p.doubtful[r] {
		greater.site(r).advise("give them one direction, or give the target or their passes a depth to clear to").
			fail("%q writes %q under the test %s, but %q in the pass %q does so under %s, and no one clear value suits both",
				greater.Name, r.Name, greater.State.DepthTest, less.Name, less.pass.Name, less.State.DepthTest)
	}
	return reversedBy(false, writers(overDefault), writers(all), all)
}

// isForeign reports whether other code decides what a texture starts with.
func (p *planner) isForeign(r *Resource) bool {
	return r.Life == Imported && (r.Forbidden != 0 || p.Device == nil)
}

func (run *depthRun) isReversed(otherwise bool) bool {
	if reversed, tells := atAnEnd(run.given); tells {
		return reversed
	}
	if run.given == nil && !run.copied && run.resource.Clear == nil {
		return otherwise
	}
	return reversedBy(otherwise, writers(run.tests))
}

// atAnEnd returns whether a clear value is the depth 0, and whether it is either 0 or 1.
func atAnEnd(clear *[4]float64) (zero, ok bool) {
	return clear != nil && clear[0] == 0, clear != nil && (clear[0] == 0 || clear[0] == 1)
}

// reversedBy returns the direction of the first set of tests that has one. A set with both is not reversed.
func reversedBy(otherwise bool, sets ...[]depthTest) bool {
	for _, tests := range sets {
		if less, greater := directions(tests); less != nil || greater != nil {
			return less == nil
		}
	}
	return otherwise
}

func writers(tests []depthTest) []depthTest {
	return slices.DeleteFunc(slices.Clone(tests), func(t depthTest) bool { return t.State.DepthWrite != desc.DepthWriteOn })
}

// directions returns the first test that is for a far plane at 1, and the first for one at 0.
func directions(tests []depthTest) (usual, reversed *depthTest) {
	for i := range tests {
		switch t := &tests[i]; {
		case !t.takesLess() && !t.takesGreater():
		case t.takesGreater() != (t.atFarPlane() && t.isStrict()): // from there, a strict test picks what was drawn
			reversed = cmp.Or(reversed, t)
		default:
			usual = cmp.Or(usual, t)
		}
	}
	return usual, reversed
}

func (t depthTest) takesLess() bool {
	return t.State.DepthTest == desc.Less || t.State.DepthTest == desc.LessEqual
}

func (t depthTest) takesGreater() bool {
	return t.State.DepthTest == desc.Greater || t.State.DepthTest == desc.GreaterEqual
}

func (t depthTest) isStrict() bool {
	return t.State.DepthTest == desc.Less || t.State.DepthTest == desc.Greater
}

func (t depthTest) atFarPlane() bool { return t.FullScreen() && !t.Fragment.WritesDepth }

// looksPast reports whether the test asks for a depth that is beyond 0, or else beyond 1.
func (t depthTest) looksPast(zero bool) bool {
	return zero && t.takesLess() || !zero && t.takesGreater()
}

func (t depthTest) site(r *Resource) site { return t.pass.site.on(r).near(placeOf(&t.Pipeline)) }

// check refuses the tests of a run that can draw nothing.
func (run *depthRun) check() {
	r, clear := run.resource, cmp.Or(run.given, run.resource.Clear)
	zero, known := atAnEnd(clear)
	// What a persistent texture holds can come from any pass, or from another graph.
	stays := known && !run.copied && !run.loaded &&
		!slices.ContainsFunc(writers(run.tests), func(t depthTest) bool { return !t.looksPast(zero) })
	for _, t := range run.tests {
		switch test := t.State.DepthTest; {
		case t.writesStencil(): // a test that fails can count
		case !t.atFarPlane() && stays && t.looksPast(zero):
			t.site(r).advise("clear it to %v, or reverse the test", 1-clear[0]).
				fail("%q is cleared to the depth %v, so nothing that %q draws passes the test %s", r.Name, clear[0], t.Name, test)
		case t.atFarPlane() && t.isStrict() && t.looksPast(!t.Reversed) && t.fixedAtFarPlane():
			t.site(r).advise("use %s-equal to draw where nothing else has", test).
				fail("the full-screen pipeline %q lies on the far plane of %q, so it never passes the test %s", t.Name, r.Name, test)
		}
	}
}

// fixedAtFarPlane reports whether no viewport or bias can move a full-screen pipeline from the far plane.
func (t depthTest) fixedAtFarPlane() bool {
	return !t.pass.Custom && t.State.DepthBias == desc.DepthBias{}
}
