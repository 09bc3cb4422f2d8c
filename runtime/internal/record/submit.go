package record

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// These stand for the screen's views until those are acquired, just before the submit.
const (
	screenView = ^driver.Handle(iota)
	encodedView
)

// Submit submits what was recorded, with a view for the screen if it has one, and one for the steps that are Encoded.
func (r *Recorder) Submit(screen, encoded driver.Handle) error {
	return r.recording.Finish(r.Watcher != nil, func(before, after []store.Write) error {
		list := &r.list
		r.stage(after)
		end := len(list.Commands)
		r.stage(before)
		if r.err != nil {
			return r.err
		}
		r.eachArena(func(a uploader) { a.Flush(list) })
		if len(before) > 0 {
			list.Commands = slices.Concat(list.Commands[end:], list.Commands[:end])
		}
		if r.Watcher == nil || r.Faithful {
			setScreen(list, screen, encoded)
		}
		if r.Watcher != nil {
			return r.Watcher.Submit(r.Input, list, len(list.Commands)-end)
		}
		return r.dev.Driver.Submit(list)
	})
}

func setScreen(list *driver.List, screen, encoded driver.Handle) {
	for _, pass := range list.Passes {
		for i := range pass.Colors {
			switch c := &pass.Colors[i]; {
			case c.View == screenView:
				c.View = screen
			case c.View == encodedView:
				c.View = encoded
			case c.Resolve == screenView:
				c.Resolve = screen
			}
		}
	}
}

// End ends a rendering.
func (r *Recorder) End(submitted bool) {
	r.recording.Abandon()
	r.eachArena(func(a uploader) { a.Reset(submitted) })
	r.dev.groups.Age()
	r.Input, r.pass, r.step, r.bound = Input{}, nil, nil, bound{}
}

// uploader is an arena.Arena or an arena.Table.
type uploader interface {
	Flush(*driver.List)
	Reset(written bool)
}

func (r *Recorder) eachArena(visit func(uploader)) {
	visit(r.values)
	visit(r.staging)
	visit(r.multi.arguments)
	for _, p := range r.Passes {
		if p.Custom {
			visit(p.held.values)
			for _, t := range p.held.tables {
				visit(t)
			}
		}
	}
}
