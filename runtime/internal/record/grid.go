package record

import (
	"fmt"
	"math"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// grid is a number of workgroups along each axis.
type grid [3]int

// gridPart is what the form desc.SplitGrid reads.
type gridPart struct{ first, whole [4]uint32 }

var gridBinding = hidden{
	pipeline.Hidden{Binding: desc.Binding{
		Name: "to dispatch more workgroups than the device takes at once", Number: desc.GridBinding,
		Type: desc.Uniform, Visibility: desc.Compute, MinSize: store.SizeOf[gridPart](),
	}},
	func(r *Recorder, _ *liveGroup) (driver.GroupEntry, error) {
		return r.hiddenValue(store.BytesOf(&r.gridPart))
	},
}

// gridOf returns the workgroups for some counts of a kind, and the form that they take.
func (l dispatcher) gridOf(kind WorkKind, counts [3]int) (g grid, form desc.Forms, _ error) {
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
			n = (n-1)/side + 1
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
	case l.offered&desc.SplitGrid == 0:
		return g, 0, fmt.Errorf("%q is dispatched with %d workgroups along %c, but this device takes 0 to %d, and only a shader that wgslgen generated can run in parts",
			p.Name, g[over], "xyz"[over], l.rec.dev.maxWorkgroups)
	}
	return g, desc.SplitGrid, nil
}

// foreseeGrid checks the work that the pipeline was made with, as far as that is fixed, and returns the form that it takes now.
func (l dispatcher) foreseeGrid() (desc.Forms, error) {
	work := l.declared.work
	if work == nil || l.program.Compute == nil || work.Kind == IndirectWork || work.Kind == OverResource && !work.Of.Buffer {
		return 0, nil
	}
	counts, fixed := work.Counts, true
	if of := &work.Of; work.Kind == OverResource {
		counts, fixed = [3]int{of.elementsIn(of.Length()), 1, 1}, of.Owner != nil || of.Count != store.ToEnd
	}
	_, form, err := l.gridOf(work.Kind, counts)
	if err == nil {
		_, _, err = l.formOf(form)
	}
	if !fixed {
		err = nil
	}
	return form, err
}

// dispatchParts dispatches a grid in as many parts as the device's limit takes.
func (l dispatcher) dispatchParts(g grid) {
	r, limit := l.rec, l.rec.dev.maxWorkgroups
	if min(g[0], g[1], g[2]) == 0 {
		return
	}
	for z := 0; z < g[2]; z += limit {
		for y := 0; y < g[1]; y += limit {
			for x := 0; x < g[0]; x += limit {
				if l.forms&desc.SplitGrid != 0 {
					r.gridPart = gridPart{[4]uint32{uint32(x), uint32(y), uint32(z)}, [4]uint32{uint32(g[0]), uint32(g[1]), uint32(g[2])}}
					l.groups[0].command.Handle, l.dirty = 0, l.dirty|1
					r.stamp++
				}
				if !l.bindGroups() {
					return
				}
				counts := args{uint32(min(g[0]-x, limit)), uint32(min(g[1]-y, limit)), uint32(min(g[2]-z, limit))}
				r.commands = append(r.commands, driver.Command{Op: driver.Dispatch, Args: counts})
			}
		}
	}
}
