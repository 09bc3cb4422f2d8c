package record

import (
	"errors"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// Printer starts the printout of a module, for one pipeline in one step. Package debug gives a device one.
type Printer func(*plan.Step, *desc.Module) (Printout, error)

// Printout is the buffer of the form desc.Prints.
type Printout interface {
	Entry() driver.GroupEntry
	// End gives the buffer up. If asked to, it first waits for the records, and returns the assertions that failed.
	End(read bool) error
}

// beginPrints gives the pipeline the form desc.Prints, if that is switched on and its shader has it.
func (l *livePipeline) beginPrints() {
	if r := l.rec; r.printer != nil && l.printing != nil {
		r.noting = false // each rendering has its own printouts
		l.offered |= l.printing.Offered(desc.Prints) & desc.ExactLengths
		if l.printing.Offered(0)&^l.printing.Offered(desc.Prints)&l.rowForms != 0 {
			l.rowsNow = 0
		}
		r.fail(l.switchTo(desc.Prints | l.rowsNow))
	}
}

func (l *livePipeline) printBinding() hidden {
	b := desc.Binding{Name: "for its print and assert directives", Number: desc.PrintBinding, Type: desc.Storage, Visibility: desc.Fragment, MinSize: 4}
	if l.planned.Compute != nil {
		b.Visibility = desc.Compute
	}
	return hidden{pipeline.Hidden{Binding: b}, func(r *Recorder, _ *liveGroup) (_ driver.GroupEntry, err error) {
		if l.printout == nil {
			l.printout, err = (*r.printer)(r.step, l.printing)
			if err != nil {
				return driver.GroupEntry{}, err
			}
			r.printed = append(r.printed, l)
		}
		return l.printout.Entry(), nil
	}}
}

// EndPrints ends a rendering's printouts, and returns the assertions that failed.
func (r *Recorder) EndPrints(submitted bool) (failed error) {
	printed := r.printed
	r.printed = nil
	for _, l := range printed {
		printout := l.printout
		l.printout = nil
		failed = errors.Join(failed, printout.End(submitted))
	}
	return failed
}
