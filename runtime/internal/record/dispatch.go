package record

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// Work is how much a dispatch does.
type Work struct {
	Kind   WorkKind
	Counts [3]int
	Of     Binding
}

// WorkKind says what a Work counts.
type WorkKind uint8

// The kinds of work. The first two have Counts, and the last two are Of a resource.
const (
	NoWork WorkKind = iota
	InWorkgroups
	InElements
	OverResource
	IndirectWork
)

var errNoWork = errors.New("a dispatch takes one to three counts")

// Dispatch runs a compute pipeline.
func (p *Pipeline) Dispatch(work *Work) {
	if l := p.recording(); l != nil && l.rec.err == nil {
		l.rec.fail(l.dispatch(work))
	}
}

func (l *livePipeline) dispatch(work *Work) error {
	r := l.rec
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
	f, err := l.feedFor(pipeline.NoBuffers, false)
	if err != nil {
		return err
	}
	if l.bind(f); !l.bindGroups() {
		return nil // it has failed the recorder
	}
	command := driver.Command{Op: driver.Dispatch}
	if work.Kind == IndirectWork {
		command, err = r.indirect(driver.DispatchIndirect, work.Of.Span)
	} else {
		command.Args, err = l.workgroups(work)
	}
	if err == nil && (command.Op != driver.Dispatch || min(command.Args[0], command.Args[1], command.Args[2]) > 0) {
		r.commands = append(r.commands, command)
	}
	return err
}

func (l *livePipeline) workgroups(work *Work) (counts args, err error) {
	p, elements := l.program, work.Counts
	switch work.Kind {
	case NoWork:
		return counts, errNoWork
	case OverResource:
		if elements, err = elementsOf(&l.rec.usage, &work.Of); err != nil {
			return counts, err
		}
	}
	for axis, n := range elements {
		if side := p.Workgroup[axis]; work.Kind != InWorkgroups && n > 0 {
			if side == 0 {
				return counts, fmt.Errorf("%v: the workgroup size of %q is an expression of overrides: dispatch it by Workgroups", p.Compute.At, p.Name)
			}
			n = (n-1)/side + 1
		}
		if limit := l.rec.dev.maxWorkgroups; n < 0 || n > limit {
			return counts, fmt.Errorf("%q is dispatched with %d workgroups along %c, but this device takes 0 to %d: spread the work over another axis", p.Name, n, "xyz"[axis], limit)
		}
		if n > defaultWorkgroups {
			l.rec.needs.atLeast("maxComputeWorkgroupsPerDimension", n)
		}
		counts[axis] = uint32(n)
	}
	return counts, nil
}

func elementsOf(u *usage, b *Binding) ([3]int, error) {
	noted, err := u.use(b.Object, false)
	if err != nil {
		return [3]int{}, err
	}
	if b.Buffer {
		return [3]int{(b.LengthIn(noted.Size) - b.Head) / b.Stride, 1, 1}, b.Fits(noted.Size)
	}
	size, layers := b.SizeOn(u.Size).Mip(max(b.View.Mip, 0)), b.View.Layers
	if layers == 0 {
		layers = b.LayersAt(b.View.Mip) - b.View.Layer
	}
	return [3]int{size.Width, size.Height, layers}, nil
}
