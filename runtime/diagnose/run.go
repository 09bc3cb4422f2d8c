package diagnose

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// examiner watches one rendering. It submits the steps one by one, and looks at what each has done before the next can overwrite that.
type examiner struct {
	ctx context.Context
	dev *frame.Device
	notes
	in     record.Input
	screen *store.Memory // in place of the surface's image

	report Report
	// err is the first failure to look. The frame is still run to its end, and looking gives zero values.
	err error

	unset      map[*store.Object]bool   // what has been reported as never written
	written    map[*plan.Resource]bool  // by any step
	flat       map[*plan.Resource]*step // the targets that are one colour now, and the step that left them so
	pictures   map[*plan.Resource]bool  // the targets that have several colours now, and no NaN
	suspect    map[*plan.Resource]bool  // what passes with findings have written, and what was made of that
	firstNaN   bool                     // has been seen
	flatScreen *Finding                 // to report if nothing else is
}

func (e *examiner) fail(err error) {
	if e.err == nil && err != nil {
		e.err = fmt.Errorf("diagnosing the frame: %w", err)
	}
}

func (e *examiner) add(kind Kind, pass, cause, symptom string, args ...any) {
	e.report = append(e.report, Finding{kind, pass, fmt.Sprintf(symptom, args...), cause})
}

// Submit implements record.Watcher.
func (e *examiner) Submit(in record.Input, list *driver.List, shift int) (err error) {
	if _, ok := e.dev.Driver.(driver.OcclusionQuerier); !ok {
		return fmt.Errorf("diagnosing a frame takes occlusion queries, which this driver lacks: %w", errors.ErrUnsupported)
	}
	e.in, e.unset, e.flat = in, map[*store.Object]bool{}, map[*plan.Resource]*step{}
	e.pictures, e.suspect = map[*plan.Resource]bool{}, map[*plan.Resource]bool{}
	e.written = e.writtenBySteps()
	e.screen, err = e.newScreen()
	if err != nil {
		return err
	}
	defer e.screen.Retire()
	if err := e.dev.Driver.Submit(&driver.List{Writes: list.Writes, Commands: list.Commands[:shift], Copies: list.Copies}); err != nil {
		return err
	}
	list = &driver.List{Commands: list.Commands[shift:], Passes: list.Passes, Copies: list.Copies}
	dropped, start := e.needlesslyDropped(), 0
	for i, s := range e.steps {
		passed, err := e.run(s, list, start)
		if err != nil {
			return err
		}
		start = s.end
		if s.pass != nil {
			dropped = e.reportDropped(dropped, s.Pass)
		}
		e.examine(s, passed, e.steps[i+1:])
	}
	e.reportDropped(dropped, len(in.Passes))
	if e.report == nil && e.flatScreen != nil {
		e.report = Report{*e.flatScreen}
	}
	return e.submit(list, list.Commands[start:])
}

// newScreen returns nil for a frame that has none.
func (e *examiner) newScreen() (*store.Memory, error) {
	p := e.in.Plan
	at := slices.IndexFunc(p.Stores, func(s plan.Store) bool { return s.Resource != nil && s.Resource.Life == plan.Screen })
	if at < 0 {
		return nil, nil
	}
	t := scratch(p.Stores[at].Resource.Format, p.Screen, 1)
	t.Usage |= driver.TextureCopySrc
	return e.dev.NewTextureMemory(t)
}

// scratch describes a texture to draw to and to read back.
func scratch(f desc.Format, size plan.Size, samples int) driver.Texture {
	return driver.Texture{
		Label: "diagnosis", Format: f, Dimension: desc.D2, Width: size.Width, Height: size.Height,
		Layers: 1, Mips: 1, Samples: samples, Usage: driver.TextureAttachment | driver.TextureSampled,
	}
}

func wholeView(m *store.Memory) (driver.Handle, error) {
	return m.View(store.OneImage, desc.D2, driver.AllAspects)
}

// memoryOf returns the memory of something that a step uses. That of a closed object is nil.
func (e *examiner) memoryOf(use *plan.Use) *store.Memory {
	if use.Resource.Life == plan.Screen && e.in.Stores[use.Store] == nil {
		return e.screen
	}
	return e.in.Stores[use.Store]
}

// run submits a step's commands. Of a render pass, it returns the driver's pipelines that some sample may have passed for.
func (e *examiner) run(s *step, list *driver.List, start int) (passed map[driver.Handle]bool, _ error) {
	passed = map[driver.Handle]bool{}
	for _, begin := range s.parts {
		if err := e.submit(list, list.Commands[start:begin]); err != nil {
			return nil, err
		}
		start = begin + 1 + slices.IndexFunc(list.Commands[begin:], func(c driver.Command) bool { return c.Op == driver.EndPass })
		if err := e.runPart(s, list, list.Commands[begin:start], passed); err != nil {
			return nil, err
		}
	}
	return passed, e.submit(list, list.Commands[start:s.end])
}

// runPart submits a step's pass, or a part of one that a write has broken.
func (e *examiner) runPart(s *step, list *driver.List, part []driver.Command, passed map[driver.Handle]bool) error {
	described, body := list.Passes[part[0].Args[0]], part[1:len(part)-1]
	if err := e.attach(s, &described); err != nil {
		return err
	}
	if &part[0] == &list.Commands[s.parts[0]] {
		s.described, s.hadNaN = described, !e.firstNaN && e.startsWithNaN(s)
	}
	s.body = append(s.body, body...)
	if s.Kind == plan.Compute {
		return e.dispatch(s, list, part)
	}
	var current driver.Handle
	for _, c := range body {
		current = e.noteWork(s, current, c)
	}
	return e.draw(described, body, passed)
}

func (e *examiner) submit(list *driver.List, commands []driver.Command) error {
	if len(commands) == 0 {
		return nil
	}
	return e.dev.Driver.Submit(partOf(list, commands))
}

func beginsPass(c driver.Command) bool {
	return c.Op == driver.BeginRenderPass || c.Op == driver.BeginComputePass
}

// partOf returns some of a list's commands with only their own passes, as others may lack the screen's view.
func partOf(list *driver.List, commands []driver.Command) *driver.List {
	part := &driver.List{Commands: slices.Clone(commands), Copies: list.Copies}
	for i, c := range commands {
		if beginsPass(c) {
			part.Commands[i].Args[0], part.Passes = uint32(len(part.Passes)), append(part.Passes, list.Passes[c.Args[0]])
		}
	}
	return part
}

// attach gives a render pass the examiner's screen, and has it store what can then be looked at.
func (e *examiner) attach(s *step, d *driver.Pass) (err error) {
	d.Depth.Depth.Store = d.Depth.Depth.Load == driver.LoadClear || d.Depth.Depth.Load == driver.LoadKeep
	d.Depth.Stencil.Store = d.Depth.Stencil.Load == driver.LoadClear || d.Depth.Stencil.Load == driver.LoadKeep
	for i := range s.Uses {
		use := &s.Uses[i]
		if use.Role != plan.Color && use.Role != plan.Resolve {
			continue
		}
		c := &d.Colors[use.Location]
		view := &c.Resolve
		if use.Role == plan.Color {
			view, c.Store = &c.View, true
		}
		switch {
		case e.memoryOf(use) != e.screen || *view == 0: // only a pass's last part resolves
		case s.Encoded:
			*view, err = e.screen.PlainView()
		default:
			*view, err = wholeView(e.screen)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// draw submits a render pass, with an occlusion query from each change of pipeline to the next.
// It notes the pipelines that a sample passed for, and those that no query was left for.
func (e *examiner) draw(described driver.Pass, body []driver.Command, passed map[driver.Handle]bool) error {
	var queried []driver.Handle
	commands, open := []driver.Command{{Op: driver.BeginRenderPass}}, false
	for _, c := range append(slices.Clip(body), driver.Command{Op: driver.EndPass}) {
		if open && (c.Op == driver.SetPipeline || c.Op == driver.EndPass) {
			commands, open = append(commands, driver.Command{Op: driver.EndOcclusion}), false
		}
		commands = append(commands, c)
		switch {
		case c.Op != driver.SetPipeline:
		case len(queried) == driver.MaxQueries:
			passed[c.Handle] = true
		default:
			commands = append(commands, driver.Command{Op: driver.BeginOcclusion, Args: [driver.MaxOffsets]uint32{uint32(len(queried))}})
			queried, open = append(queried, c.Handle), true
		}
	}
	if queried == nil {
		return e.dev.Driver.Submit(&driver.List{Commands: commands, Passes: []driver.Pass{described}})
	}
	results, err := e.dev.NewBufferMemory("diagnosis", 8*len(queried), driver.BufferQueryResolve|driver.BufferCopySrc)
	if err != nil {
		return err
	}
	defer results.Retire()
	described.Occlusion, err = e.dev.Driver.(driver.OcclusionQuerier).CreateOcclusionQueries("diagnosis", len(queried))
	if err != nil {
		return err
	}
	defer e.dev.Release(driver.KindQuerySet, described.Occlusion)
	if err := e.dev.Driver.Submit(&driver.List{
		Commands: append(commands, driver.Command{Op: driver.ResolveOcclusion}), Passes: []driver.Pass{described},
		Copies: []driver.Copy{{From: described.Occlusion, To: results.Handle, Size: len(queried)}},
	}); err != nil {
		return err
	}
	for i, samples := range store.ElementsOf[uint64](e.read(results, 0, 8*len(queried))) {
		passed[queried[i]] = passed[queried[i]] || samples > 0
	}
	return nil
}
