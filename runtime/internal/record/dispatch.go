package record

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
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

// The kinds of work. InWorkgroups and InElements have Counts, and the last two are Of a resource.
const (
	noWork WorkKind = iota
	InWorkgroups
	InElements
	OverResource
	IndirectWork
)

var errNoWork = errors.New("a dispatch takes one to three counts")

// dispatcher records the dispatches of a compute pipeline.
type dispatcher struct{ *livePipeline }

func (l dispatcher) dispatch(work *Work) error {
	r := l.rec
	if l.program.Compute == nil {
		return fmt.Errorf("%q is not a compute pipeline", l.program.Name)
	}
	r.catchUp()
	if r.pipeline != l.livePipeline || l.rebound { // each dispatch is a usage scope, but one like the last needs no new check
		r.nextScope()
		r.pipeline, l.rebound = nil, false
		for i := range l.groups {
			l.groups[i].command.Handle = 0
		}
	}
	counts, folded, err := l.workgroups(work)
	if err != nil {
		return err
	}
	if err := l.switchTo(l.forms&^desc.FoldedGrid | folded); err != nil {
		return err
	}
	fed, err := l.feedFor(pipeline.NoBuffers, false)
	if err != nil {
		return err
	}
	if err := l.storeValues(); err != nil {
		return err
	}
	command, err := l.command(work, counts)
	if err != nil {
		return err
	}
	r.layout, r.fed = pipeline.NoBuffers, fed // only now, since folding an indirect dispatch resets what is bound
	l.bind(r.fed)
	if !l.bindGroups() {
		return nil // it has failed the recorder
	}
	if r.Watcher != nil {
		l.show(r.fed, work.Of.Object, nil) // not fed, as bindGroups may have switched to the form for padded arrays
	}
	if work.Kind == IndirectWork || min(counts[0], counts[1], counts[2]) > 0 {
		r.commands = append(r.commands, command)
	}
	return nil
}

// command returns the command for some work, which is folded if the pipeline has that form now.
func (l dispatcher) command(work *Work, counts grid) (command driver.Command, err error) {
	folds := l.forms&desc.FoldedGrid != 0
	if work.Kind == IndirectWork {
		command, err = l.rec.indirect(driver.DispatchIndirect, work.Of.Span)
		if err == nil && folds {
			err = l.foldIndirect(&command, work.Of.Span)
		}
		return command, err
	}
	if folds {
		counts, err = l.foldDirect(counts)
	}
	return driver.Command{Op: driver.Dispatch, Args: args{uint32(counts[0]), uint32(counts[1]), uint32(counts[2])}}, err
}

// workgroups returns the grid of a direct dispatch, and the form that it takes.
func (l dispatcher) workgroups(work *Work) (_ grid, _ desc.Forms, err error) {
	counts := work.Counts
	switch work.Kind {
	case noWork:
		err = errNoWork
	case OverResource:
		counts, err = elementsOf(&l.rec.usage, &work.Of)
	}
	if err != nil {
		return grid{}, 0, err
	}
	return l.gridOf(work.Kind, counts)
}

func elementsOf(u *usage, b *Binding) ([3]int, error) {
	noted, err := u.use(b.Object, false)
	if err != nil {
		return [3]int{}, err
	}
	if b.Buffer {
		return [3]int{b.elementsIn(b.LengthIn(noted.Size)), 1, 1}, b.Fits(noted.Size)
	}
	size, err := u.Sizes.SizeOf(b.Object)
	if err != nil {
		return [3]int{}, err
	}
	size, layers := size.Mip(max(b.View.Mip, 0)), b.View.Layers
	if layers == 0 {
		layers = b.LayersAt(b.View.Mip) - b.View.Layer
	}
	return [3]int{size.Width, size.Height, layers}, plan.CheckWhole(b.View)
}
