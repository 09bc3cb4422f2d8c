package record

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Watcher is shown a rendering while that is recorded, with no bundle and no replay, and then submits it.
type Watcher interface {
	// Called comes for each draw or dispatch, except for a draw that is merged with the one before.
	Called(Call)
	// Began comes for each part of a step's render or compute pass, with the number of commands before it.
	Began(commands int)
	// Recorded comes after each step, with its pass or nil, and the number of commands so far.
	Recorded(step *plan.Step, pass *Live, commands int)
	// Submit is called in place of the driver's. The list may have gained commands at its start, so add shift to the
	// counts that Began and Recorded were given. The screen's views in it are valid only if the input is Faithful.
	// Writes to the frame's objects wait meanwhile with those locked, so it must work on their Memory alone.
	Submit(in Input, list *driver.List, shift int) error
}

// Call is a draw or a dispatch. Of a draw that was skipped, since it is empty, it has only the name.
type Call struct {
	Name    string // of the pipeline
	Program *pipeline.Program
	Build   *pipeline.Build
	Handle  driver.Handle
	Counted *store.Object // the buffer of its indirect arguments, or the resource that it is dispatched over, or nil
	Streams []store.Span  // of its mesh

	groups []liveGroup
}

// Bindings visits what the call binds and its shaders use. A dynamic binding has a value in place of a resource.
// It works only during Called.
func (c Call) Bindings(visit func(b *desc.Binding, with *Binding, value []byte)) {
	for group, g := range c.groups {
		values := g.values
		for i := range g.described.Bindings {
			b, value := &g.described.Bindings[i], []byte(nil)
			if b.Dynamic {
				value, values = values[0].data, values[1:]
			}
			if c.Program.Uses(desc.Slot{Group: group, Binding: b.Number}) {
				visit(b, &g.material.bindings[i], value)
			}
		}
	}
}

// show tells the recorder's watcher of a call whose groups are bound.
func (l *livePipeline) show(f *fed, counted *store.Object, streams []store.Span) {
	l.rec.Watcher.Called(Call{l.planned.Name, l.program, f.build, f.handle, counted, streams, l.groups})
}

func (l *livePipeline) showSkipped() {
	if w := l.rec.Watcher; w != nil {
		w.Called(Call{Name: l.planned.Name})
	}
}
