package diagnose

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// notes is what is learnt of a frame while it is recorded.
type notes struct {
	steps   []*step
	current step
}

// step is a step of the plan, with what its pass's function did.
type step struct {
	*plan.Step
	pass      *record.Live // nil if the planner added it
	end       int          // of its commands in the list
	parts     []int        // where its pass begins among those, and where it resumes after a write
	pipelines []*pipeline  // that were called

	// Once it is run.
	described driver.Pass      // its first part
	body      []driver.Command // of all its parts
	hadNaN    bool             // in what it writes, before it ran
}

// pipeline is the calls that a pass made on a pipeline and on its variants.
type pipeline struct {
	name    string
	builds  []record.Call // the first call of each of the driver's pipelines; none if every draw was empty
	bound   []bound
	streams []bound
	seen    map[boundKey]bool
	// foreignArgs says that a buffer of indirect arguments is imported, and so may not be readable.
	foreignArgs bool
	worked      bool // some draw or dispatch that has run had counts above zero
}

// bound is a resource or a dynamic value, as a call found it.
type bound struct {
	*desc.Binding // nil for a buffer of a mesh
	with          record.Binding
	memory        *store.Memory // nil if the plan has it
	untouched     bool
	value         []byte // of the first call
}

type boundKey struct {
	binding *desc.Binding
	object  *store.Object
	offset  int
}

// Called implements record.Watcher.
func (n *notes) Called(c record.Call) {
	p := n.current.pipeline(c.Name)
	if p == nil {
		p = &pipeline{name: c.Name, seen: map[boundKey]bool{}}
		n.current.pipelines = append(n.current.pipelines, p)
	}
	if c.Handle != 0 && !p.has(c.Handle) {
		p.builds = append(p.builds, c)
	}
	if c.Counted != nil {
		m := c.Counted.Memory()
		p.foreignArgs = p.foreignArgs || m != nil && m.Borrowed
	}
	c.Bindings(func(b *desc.Binding, with *record.Binding, value []byte) {
		if !b.Type.IsSampler() {
			p.note(&p.bound, b, *with, value)
		}
	})
	for _, s := range c.Streams {
		p.note(&p.streams, nil, record.Binding{Span: s}, nil)
	}
}

func (p *pipeline) note(list *[]bound, b *desc.Binding, with record.Binding, value []byte) {
	key := boundKey{b, with.Object, with.Offset}
	if p.seen[key] {
		return
	}
	noted := bound{Binding: b, with: with, value: slices.Clone(value)}
	if o := with.Object; o != nil && o.Owner == nil {
		noted.memory = o.Memory()
		noted.untouched = o.Untouched() && (!o.Buffer || o.Holds.Element != nil && with.Length() > 0) // the pool of meshes writes past its objects
	}
	p.seen[key], *list = true, append(*list, noted)
}

// Began implements record.Watcher.
func (n *notes) Began(commands int) { n.current.parts = append(n.current.parts, commands) }

// Recorded implements record.Watcher.
func (n *notes) Recorded(planned *plan.Step, pass *record.Live, commands int) {
	n.steps = append(n.steps, &step{Step: planned, pass: pass, end: commands, parts: n.current.parts, pipelines: n.current.pipelines})
	n.current = step{}
}

// writtenBySteps returns what any step can write, whether it declares that or its function binds it.
func (n *notes) writtenBySteps() map[*plan.Resource]bool {
	written := map[*plan.Resource]bool{}
	for _, s := range n.steps {
		for _, use := range s.Uses {
			written[use.Resource] = written[use.Resource] || use.Writes
		}
		for _, p := range s.pipelines {
			for _, b := range p.bound {
				if b.Writes() && b.with.Object != nil {
					written[&b.with.Resource] = true
				}
			}
		}
	}
	return written
}

// pipeline returns the one of a name, or nil if it was not called.
func (s *step) pipeline(name string) *pipeline {
	if at := slices.IndexFunc(s.pipelines, func(p *pipeline) bool { return p.name == name }); at >= 0 {
		return s.pipelines[at]
	}
	return nil
}

func (p *pipeline) has(handle driver.Handle) bool {
	return slices.ContainsFunc(p.builds, func(c record.Call) bool { return c.Handle == handle })
}

// some reports whether any of the pipeline's programs has a property.
func (p *pipeline) some(has func(*plan.Program) bool) bool { return p.only(has).builds != nil }

// only returns the builds of the pipeline whose programs have a property.
func (p *pipeline) only(has func(*plan.Program) bool) *pipeline {
	part := &pipeline{name: p.name}
	for _, c := range p.builds {
		if has(&c.Program.Program) {
			part.builds = append(part.builds, c)
		}
	}
	return part
}

// first returns the program of the pipeline's first call that was not empty.
func (p *pipeline) first() *plan.Program { return &p.builds[0].Program.Program }

// vertexAt returns where the pipeline's vertex stage is declared.
func (p *pipeline) vertexAt() desc.Position { return p.first().Stages()[0].At }

// vertexInputs returns the buffers and the dynamic values that the vertex stage reads.
func (p *pipeline) vertexInputs() []bound {
	return slices.DeleteFunc(slices.Concat(p.bound, p.streams), func(b bound) bool {
		return b.Binding != nil && (b.Visibility&desc.Vertex == 0 || !b.Type.IsBuffer())
	})
}

// isWork reports whether a command draws or dispatches.
func isWork(c driver.Command) bool {
	return driver.Draw <= c.Op && c.Op <= driver.DrawIndexedIndirect || c.Op == driver.Dispatch || c.Op == driver.DispatchIndirect
}

// work returns the draws or dispatches of one of the step's pipelines.
func (s *step) work(p *pipeline) (work []driver.Command) {
	own := false
	for _, c := range s.body {
		if c.Op == driver.SetPipeline {
			own = p.has(c.Handle)
		} else if own && isWork(c) {
			work = append(work, c)
		}
	}
	return work
}
