package runtime

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Work is how much a dispatch does.
type Work struct {
	kind   workKind
	counts [3]int
	of     binding
}

type workKind uint8

const (
	noWork workKind = iota
	workgroupWork
	elementWork
	resourceWork
	indirectWork
)

// Workgroups is a number of workgroups along one, two or three axes.
func Workgroups(counts ...int) Work { return counted(workgroupWork, counts) }

// Elements is enough workgroups for a number of invocations along one, two or
// three axes. The shader must skip the invocations that rounding up adds.
func Elements(counts ...int) Work { return counted(elementWork, counts) }

var errNoWork = errors.New("a dispatch takes one to three counts")

func counted(kind workKind, counts []int) Work {
	if len(counts) < 1 || len(counts) > 3 {
		return Work{}
	}
	w := Work{kind: kind, counts: [3]int{1, 1, 1}}
	copy(w.counts[:], counts)
	return w
}

// Over is Elements for each element of an array, or each texel of a texture's
// view, at the size that it has in each frame.
func Over[R Resource](resource R) Work { return Work{kind: resourceWork, of: resource.binding()} }

// DispatchArgs is the arguments of an indirect dispatch: its numbers of workgroups.
type DispatchArgs struct{ X, Y, Z uint32 }

// Indirect is as many workgroups as a buffer says. [View] gives such a buffer from any other.
func Indirect(args Buffer[DispatchArgs]) Work { return Work{kind: indirectWork, of: args.binding()} }

// Dispatch runs a compute pipeline. Call it from the dispatch function of its pass.
func (p *Pipeline) Dispatch(work Work) {
	if l := p.recording(); l != nil && l.rec.err == nil {
		l.rec.fail(l.rec.dispatch(l, &work))
	}
}

func (r *recorder) dispatch(l *livePipeline, work *Work) error {
	if l.program.Compute == nil {
		return fmt.Errorf("%q is not a compute pipeline", l.program.Name)
	}
	if r.pipeline != l || l.rebound { // each dispatch is a usage scope, but one like the last needs no new check
		r.nextScope()
		r.pipeline, l.rebound = nil, false
		for i := range l.groups {
			l.groups[i].command.Handle = 0
		}
	}
	f, err := l.feedFor(noBuffers.layout, false)
	if err != nil {
		return err
	}
	r.bindPipeline(l, f.variant)
	if !r.bindGroups(l) {
		return r.err
	}
	command := driver.Command{Op: driver.Dispatch}
	if work.kind == indirectWork {
		err = r.indirect(&command, driver.DispatchIndirect, work.of.span)
	} else {
		command.Args, err = r.workgroups(l.program, work)
	}
	if err == nil && (command.Op != driver.Dispatch || min(command.Args[0], command.Args[1], command.Args[2]) > 0) {
		r.commands = append(r.commands, command)
	}
	return err
}

func (r *recorder) workgroups(p *program, work *Work) (counts args, err error) {
	elements := work.counts
	switch work.kind {
	case noWork:
		return counts, errNoWork
	case resourceWork:
		if elements, err = r.elementsOf(&work.of); err != nil {
			return counts, err
		}
	}
	for axis, n := range elements {
		if side := p.workgroup[axis]; work.kind != workgroupWork && n > 0 {
			if side == 0 {
				return counts, fmt.Errorf("%v: the workgroup size of %q is an expression of overrides: dispatch it by Workgroups", p.Compute.At, p.Name)
			}
			n = (n-1)/side + 1
		}
		if limit := r.dev.maxWorkgroups; n < 0 || n > limit {
			return counts, fmt.Errorf("%q is dispatched with %d workgroups along %c, but this device takes 0 to %d: spread the work over another axis", p.Name, n, "xyz"[axis], limit)
		}
		counts[axis] = uint32(n)
	}
	return counts, nil
}

func (r *recorder) elementsOf(b *binding) ([3]int, error) {
	if err := b.usableOn(r.dev); err != nil {
		return [3]int{}, err
	}
	if b.Buffer {
		return [3]int{(b.length() - b.head) / b.stride, 1, 1}, nil
	}
	size, layers := b.SizeOn(r.frame.size).Mip(max(b.view.Mip, 0)), b.view.Layers
	if layers == 0 {
		layers = b.LayersAt(b.view.Mip) - b.view.Layer
	}
	return [3]int{size.Width, size.Height, layers}, nil
}
