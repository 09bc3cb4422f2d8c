package record

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// form is a pipeline with some edits of its shaders, such as that for prints. Each frame starts with the plain one.
type form struct {
	forms   desc.Forms
	program *pipeline.Program
	hidden  []hidden
	feeds   []*fed // by feedIndex
}

// hidden is a binding that a form adds, and what fills it each time that its group is resolved.
// What a material is resolved to is remembered until Recorder.stamp changes.
type hidden struct {
	pipeline.Hidden
	fill func(*Recorder, *liveGroup) (driver.GroupEntry, error)
}

// hiddenValue fills a hidden uniform.
func (r *Recorder) hiddenValue(data []byte) (driver.GroupEntry, error) {
	at, err := r.pass.held.values.Put(data, r.dev.uniformLimits.alignment)
	if err != nil {
		return driver.GroupEntry{}, err
	}
	r.noting = false // the pass cannot be replayed, as a replay would not store this value again
	return driver.GroupEntry{Kind: driver.KindBuffer, Handle: at.Chunk.Handle, Offset: at.Offset, Size: len(data)}, nil
}

// hiddenIn returns the bindings that some forms add, each to group 0 or to one that the pipeline has.
func (l *livePipeline) hiddenIn(forms desc.Forms) (list []hidden) {
	if forms&desc.ExactLengths != 0 {
		list = append(list, l.paddingBindings()...)
	}
	if forms&desc.FoldedGrid != 0 {
		list = append(list, gridBinding)
	}
	if forms&desc.DepthRange != 0 {
		list = append(list, depthBinding)
	}
	if forms&desc.Prints != 0 {
		list = append(list, l.printBinding())
	}
	return list
}

// formOf returns one of the pipeline's forms. If that is new, it also returns the builds that it has started.
func (l *livePipeline) formOf(forms desc.Forms) (*form, []*pipeline.Build, error) {
	if at := slices.IndexFunc(l.known, func(f *form) bool { return f.forms == forms }); at >= 0 {
		return l.known[at], nil, nil
	}
	f := &form{forms: forms, hidden: l.hiddenIn(forms)}
	added := make([]pipeline.Hidden, len(f.hidden))
	for i, h := range f.hidden {
		added[i] = h.Hidden
	}
	program, err := l.rec.dev.Pipelines.Hold(l.planned, forms, added)
	if err != nil {
		return nil, nil, err
	}
	f.program, l.known, l.held.programs = program, append(l.known, f), append(l.held.programs, program)
	if l.onDemand {
		return f, nil, nil
	}
	return f, l.rec.dev.Pipelines.Prepare(program), nil
}

// foresee starts the forms that the pipeline's first frame is likely to need, so that it will not wait for them.
func (l *livePipeline) foresee() ([]*pipeline.Build, error) {
	folded, making, err := dispatcher{l}.foreseeGrid()
	if err != nil {
		return nil, err
	}
	for _, forms := range [...]desc.Forms{folded, l.foreseePadding(), folded | l.foreseePadding()} {
		if _, builds, err := l.formOf(forms | l.rowForms); err == nil { // an error is left to the frame that does need the form
			making = append(making, builds...)
		}
	}
	return making, nil
}

// take makes a form the pipeline's current one.
func (l *livePipeline) take(f *form) {
	l.form, l.groups = f, l.groups[:len(f.program.Layouts)]
	for i := range l.groups {
		g := &l.groups[i]
		g.layout, g.command.Handle = f.program.Layouts[i], 0
	}
	l.dirty = 1<<len(l.groups) - 1
}

// switchTo gives later draws or dispatches other forms. If the pipeline is bound, it stays so, but its groups do not.
func (l *livePipeline) switchTo(forms desc.Forms) error {
	if forms == l.forms {
		return nil
	}
	f, _, err := l.formOf(forms)
	if err != nil {
		return err
	}
	l.take(f)
	if r := l.rec; r.pipeline == l {
		r.fed, err = l.feedFor(r.layout, r.withInstances)
		if err != nil {
			return err
		}
		l.bind(r.fed)
	}
	return nil
}

// addHidden adds the entries of a group's hidden bindings to those of its material.
func (l *livePipeline) addHidden(g *liveGroup) error {
	for i := range l.hidden {
		if h := &l.hidden[i]; h.Group == int(g.command.Slot) {
			entry, err := h.fill(l.rec, g)
			if err != nil {
				return err
			}
			entry.Binding = h.Number
			l.rec.entries = append(l.rec.entries, entry)
		}
	}
	return nil
}

// prepareForms starts the pipeline's builds for every mesh layout, and returns them.
func (l *livePipeline) prepareForms() (making []*pipeline.Build) {
	for _, f := range l.known {
		making = append(making, l.rec.dev.Pipelines.Prepare(f.program)...)
	}
	return making
}
