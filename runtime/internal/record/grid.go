package record

import (
	"fmt"
	"math"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// grid is a number of workgroups along each axis.
type grid [3]int

// gridOf returns the workgroups for some counts of a kind, and the form that they take.
func (l dispatcher) gridOf(kind WorkKind, counts [3]int) (g grid, form desc.Forms, _ error) {
	if kind == IndirectWork { // which may be of any size
		return g, l.offered & desc.FoldedGrid, nil
	}
	p, total, over := l.program, 1.0, -1
	for axis, n := range counts {
		side := p.Workgroup[axis]
		switch {
		case n < 0:
			return g, 0, fmt.Errorf("%q is dispatched with a count of %d along %c", p.Name, n, "xyz"[axis])
		case kind == InWorkgroups || n == 0:
		case side == 0:
			return g, 0, fmt.Errorf("%v: the workgroup size of %q is too intricate an expression of overrides to work out: dispatch it by Workgroups", p.Compute.At, p.Name)
		default:
			n = parts(n, side)
		}
		if n > l.rec.dev.maxWorkgroups {
			over = axis
		}
		g[axis], total = n, total*float64(n)
	}
	if over < 0 || total == 0 {
		return g, 0, nil
	}
	for axis, n := range g {
		if float64(n)*float64(max(p.Workgroup[axis], 1)) > 1<<32 {
			return g, 0, fmt.Errorf("%q is dispatched with %d workgroups along %c, more invocations than a u32 can number: give each more to do", p.Name, n, "xyz"[axis])
		}
	}
	switch {
	case total > math.MaxUint32:
		return g, 0, fmt.Errorf("%q is dispatched with %d × %d × %d workgroups, more than a u32 can number: give each more to do", p.Name, g[0], g[1], g[2])
	case l.offered&desc.FoldedGrid == 0:
		return g, 0, fmt.Errorf("%q is dispatched with %d workgroups along %c, but this device takes 0 to %d, and only a shader that wgslgen generated can run in another shape",
			p.Name, g[over], "xyz"[over], l.rec.dev.maxWorkgroups)
	}
	return g, desc.FoldedGrid, nil
}

// foreseeGrid checks the work that the pipeline was made with, as far as that is fixed. It returns the form that it takes now, and the builds that it has started.
func (l dispatcher) foreseeGrid() (desc.Forms, []*pipeline.Build, error) {
	work := l.declared.work
	if work == nil || l.program.Compute == nil || work.Kind == OverResource && !work.Of.Buffer {
		return 0, nil, nil
	}
	counts, fixed := work.Counts, true
	if of := &work.Of; work.Kind == OverResource {
		counts, fixed = [3]int{of.elementsIn(of.Length()), 1, 1}, of.Owner != nil || of.Count != store.ToEnd
	}
	var making []*pipeline.Build
	_, form, err := l.gridOf(work.Kind, counts)
	if err == nil {
		_, making, err = l.formOf(form)
	}
	if err == nil && form != 0 && work.Kind == IndirectWork {
		_, err = l.rec.dev.foldKernel(l.program.Workgroup)
	}
	if !fixed {
		err = nil
	}
	return form, making, err
}
