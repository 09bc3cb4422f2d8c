package plan

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// CheckVariant checks a pipeline that the function of a pass wants to draw with, though the graph was
// planned without it. It gets every check of a declared one, and must not need another plan.
// earlier holds, for each pass, the variants that were let in before. The result says what the graph then takes of a device.
func CheckVariant(g *Graph, earlier [][]Pipeline, index int, variant Pipeline) (Program, desc.Capabilities, error) {
	wider := *g
	wider.Passes = make([]*Pass, len(g.Passes))
	for i, declared := range g.Passes {
		wider.Passes[i] = new(*declared)
		wider.Passes[i].Pipelines = slices.Concat(declared.Pipelines, earlier[i])
	}
	wider.Passes[index].Pipelines = append(wider.Passes[index].Pipelines, variant)
	with := checkAll(&wider)
	ps := with.passes[index]
	program := &ps.programs[len(ps.programs)-1]
	if with.errors == nil {
		ps.checkPlanned(program, checkAll(g).passes[index])
	}
	for _, e := range with.errors {
		if e.Pass == index {
			e.Pass = Derived // the caller names it
		}
	}
	return *program, with.plan.Needs, with.err()
}

// CheckVariantAlone is CheckVariant for a graph of only the variant's pass, and costs no more in a graph of many.
// It reports false if the variant has a fault or could bear on other passes. The program's Reversed is not set.
func CheckVariantAlone(g Graph, earlier []Pipeline, variant Pipeline) (Program, desc.Capabilities, bool) {
	g.Partial = true
	planned := checkAll(&g).passes[0]
	wider := *g.Passes[0]
	wider.Pipelines = slices.Concat(wider.Pipelines, earlier, []Pipeline{variant})
	g.Passes = []*Pass{&wider}
	with := checkAll(&g)
	ps := with.passes[0]
	others, program := ps.programs[:len(ps.programs)-1], &ps.programs[len(ps.programs)-1]
	alone := with.errors == nil &&
		!slices.ContainsFunc(ps.accesses, func(a *access) bool { return !planned.foresees(a) }) &&
		(!ps.Depth.isSet() || slices.ContainsFunc(others, program.usesDepthAs))
	return *program, with.plan.Needs, alone
}

// foresees reports whether an access leaves the order of a graph's passes as the pass's own accesses have it.
func (ps *pass) foresees(a *access) bool {
	return a.role == Read && a.Resource.Life == Imported && a.Plane == Current || slices.ContainsFunc(ps.accesses, func(b *access) bool {
		return b.View == a.View && b.role == a.role && b.usage&a.usage == a.usage &&
			(b.writes || !a.writes) && (a.optional || !b.optional) && (b.sampled || !a.sampled)
	})
}

// usesDepthAs reports whether every check of a depth target that another pipeline of its pass passes holds for this one too.
func (p *Program) usesDepthAs(other Program) bool {
	own, others := depthTest{Program: p}, depthTest{Program: &other}
	test, writes := p.State.DepthTest, p.State.DepthWrite == desc.DepthWriteOn
	switch {
	case !writes && (test == desc.Always || test == desc.Never || test == desc.NotEqual):
		return true
	case writes && other.State.DepthWrite != desc.DepthWriteOn, other.writesStencil() && !p.writesStencil():
		return false
	case (writes || test == desc.Equal) && p.Vertex != other.Vertex && (p.Vertex == nil || !p.Vertex.Invariant):
		return false
	case own.atFarPlane() || others.atFarPlane():
		return own.atFarPlane() == others.atFarPlane() && test == other.State.DepthTest
	}
	return test == other.State.DepthTest || own.takesLess() && others.takesLess() || own.takesGreater() && others.takesGreater()
}

// checkPlanned refuses a pass's last pipeline if it does what the pass was not planned for.
func (ps *pass) checkPlanned(p *Program, planned *pass) {
	s := ps.site.near(placeOf(&p.Pipeline)).advise("call Variant with these options before Compile too, so that the plan has it")
	for _, a := range ps.accesses {
		at := slices.IndexFunc(planned.accesses, func(b *access) bool { return b.View == a.View && b.role == a.role && b.usage&a.usage == a.usage })
		switch r := a.Resource; {
		case at < 0 && r.Life != Imported:
			s.on(r).fail("it takes %q as %s, which no pipeline of the pass did when that was planned", r.Name, a)
		case a.role != DepthStencil:
		case ps.site.reversed[r] != planned.site.reversed[r] || ps.programs[0].Reversed != planned.programs[0].Reversed:
			s.on(r).fail("its test %s would put the far plane of %q at the other end", p.State.DepthTest, r.Name)
		case !a.writes || planned.accesses[at].writes:
		case planned.maySample(planned.accesses[at]):
			s.on(r).fail("it writes %q, which the pass may sample, and so has as a read-only target", r.Name)
		case r.Life != Transient: // a transient one is loaded and stored alike either way
			s.on(r).fail("it writes %q, which outlasts the frame, and which the pass was planned only to test", r.Name)
		}
	}
}

// Constrains reports whether a variant can refuse later ones in a way that none of others does.
func (p *Program) Constrains(others []Pipeline) bool {
	return (p.State.DepthWrite == desc.DepthWriteOn || p.State.DepthTest == desc.Equal) && !slices.ContainsFunc(others, func(o Pipeline) bool {
		return o.Vertex == p.Vertex && o.State.DepthTest == p.State.DepthTest && o.State.DepthWrite == p.State.DepthWrite
	})
}
