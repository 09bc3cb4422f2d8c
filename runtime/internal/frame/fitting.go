package frame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// fitting is a frame's passes and plans for one size of the screen. It holds no contents, so it can be made again at any time.
type fitting struct {
	basis
	sizes         *sizes
	passes        []*record.Live
	names         []string // of passes
	objects       map[*plan.Resource]*store.Object
	sectionPasses []*Pass // the ones among passes that sections added
	// schedules holds a plan for each recent set of switched-off passes, the latest first.
	schedules []*schedule
	// surface is the latest that it was used for. Once that is closed or has another size, the fitting is given up.
	surface driver.Surface
}

// basis is all that a fitting was made from. When any of it changes, the frame makes another.
type basis struct {
	screen    plan.Size // zero if the graph has had none
	calls     uint64    // counts the calls of the graph's Sized functions, which another frame may make too
	revisions uint64    // of shaders
	resizes   uint64    // of the graph's targets
}

func (f *Frame) basisFor(screen plan.Size) basis {
	b := basis{screen: screen, revisions: f.dev.Pipelines.Revisions(), resizes: f.graph.contents.resizes.Load()}
	if f.hasSections {
		b.calls = f.graph.sections.calls.Load()
	}
	return b
}

// maxFittings is how many sizes a frame keeps plans and textures for.
const maxFittings = 16

// fitTo makes the frame's fitting one for a surface, which may be nil, and a size. After an error the frame is as it was.
func (f *Frame) fitTo(surface driver.Surface, screen plan.Size) error {
	if !isComparable(surface) {
		surface = nil
	}
	known := f.fitting
	if at := slices.IndexFunc(f.others, func(o *fitting) bool { return o.screen == screen }); at >= 0 {
		known = f.others[at]
	}
	next := known
	if known.basis != f.basisFor(screen) {
		fitted, err := f.fit(f.dev.Alive, func() plan.Size { return screen }, known)
		if err != nil {
			f.applyNames()
			return err
		}
		next = fitted
	}
	if next != f.fitting {
		f.others = append(slices.DeleteFunc(f.others, func(o *fitting) bool { return o == next }), f.fitting)
		f.take(next, next != known)
	}
	f.surface = surface
	f.forgetFittings()
	return nil
}

// take makes a fitting the frame's latest. If it is new, the passes that it replaces are given up.
func (f *Frame) take(next *fitting, isNew bool) {
	last := f.fitting
	f.fitting = next
	next.applyNames()
	f.latest.Store(next.schedules[0].plan)
	if !isNew {
		return
	}
	f.subscribe()
	f.dropPasses(last.passes, next.passes)
	for r, o := range last.objects {
		if t := targetOf(o); t != nil && t.inSection && next.objects[r] == nil {
			t.release()
		}
	}
}

// forgetFittings gives up the other fittings that no surface seems to need any more. Their textures go at the next trim.
func (f *Frame) forgetFittings() {
	before := len(f.others)
	f.others = slices.DeleteFunc(f.others, func(o *fitting) bool {
		return o.screen == f.screen || o.surface == nil || o.surface == f.surface || isClosed(o.surface)
	})
	f.others = slices.Delete(f.others, 0, max(0, len(f.others)+1-maxFittings))
	f.untrimmed = f.untrimmed || len(f.others) < before
}

// fit checks and plans the frame's passes for a size, which it asks for with the sections locked, and makes their pipelines.
// It takes the plans of a known fitting if those still hold.
func (f *Frame) fit(ctx context.Context, screen func() plan.Size, known *fitting) (*fitting, error) {
	next, err := f.expand(ctx, screen)
	if err != nil {
		return nil, err
	}
	if err := f.checkPasses(next); err != nil {
		return nil, err
	}
	if known.screen == next.screen && known.schedules != nil && slices.Equal(known.passes, next.passes) && known.sizes.equal(next.sizes) {
		next.schedules = known.schedules
		return next, nil
	}
	first, err := f.plan(next)
	if err != nil {
		return nil, err
	}
	next.schedules = []*schedule{first}
	if err := f.makePipelines(ctx, next.passes, first.plan); err != nil {
		f.dropPasses(next.passes, f.passes)
		return nil, err
	}
	return next, nil
}

// expand returns a fitting with its passes and sizes. With no screen, it leaves out the sections and passes that need one.
func (f *Frame) expand(ctx context.Context, screen func() plan.Size) (*fitting, error) {
	g := f.graph
	if err := g.sections.lock(ctx); err != nil {
		return nil, err
	}
	defer g.sections.unlock()
	next := &fitting{basis: f.basisFor(screen()), objects: map[*plan.Resource]*store.Object{}}
	next.sizes = newSizes(next.screen)
	live := f.lastingPasses(next.basis)
	for _, item := range f.items {
		if err := f.addItem(next, item, live); err != nil {
			return nil, err
		}
	}
	next.calls, next.names = f.basisFor(next.screen).calls, namesOf(next.passes)
	next.applyNames()
	for _, p := range next.passes {
		for _, o := range p.Objects {
			if next.objects[&o.Resource] != nil {
				continue
			}
			next.objects[&o.Resource] = o
			if err := next.sizes.add(o); err != nil {
				return nil, err
			}
		}
	}
	return next, nil
}

// lastingPasses returns those of the frame's passes that can stay as they are. None can after a shader is
// edited, nor after a partial plan, since what the other passes do can change their pipelines.
func (f *Frame) lastingPasses(next basis) map[*record.Pass]*record.Live {
	if f.schedules == nil || f.revisions != next.revisions || f.schedules[0].plan.Partial {
		return nil
	}
	live := make(map[*record.Pass]*record.Live, len(f.passes))
	for _, p := range f.passes {
		live[p.Declared] = p
	}
	return live
}

func (f *Frame) addItem(to *fitting, i item, live map[*record.Pass]*record.Live) error {
	if i.section == nil {
		return f.addPass(to, i.pass.Pass, i.declared, live)
	}
	if to.screen == (plan.Size{}) {
		if sizeless := i.section.sizeless(); sizeless != nil || i.section.measures == nil {
			to.sizes.leaveOut(sizeless)
			return nil
		}
	}
	passes, err := f.graph.passesOf(i.section, to.screen)
	to.sectionPasses = append(to.sectionPasses, passes...)
	for _, p := range passes {
		err = errors.Join(err, f.addPass(to, p.Pass, p.Snapshot(), live))
	}
	return err
}

// addPass adds a pass, and after it those that stand in for it while it is switched off.
func (f *Frame) addPass(to *fitting, p *record.Pass, declared *record.Declaration, live map[*record.Pass]*record.Live) error {
	if to.screen == (plan.Size{}) {
		if at := slices.IndexFunc(declared.Objects, awaitsScreen); at >= 0 {
			to.sizes.leaveOut(declared.Objects[at])
			return nil
		}
	}
	added := live[p]
	if added == nil {
		made, err := f.dev.NewLive(p, declared)
		if err != nil {
			return err
		}
		added = made
	}
	to.passes = append(to.passes, added)
	for _, standIn := range added.StandIns {
		if err := f.addPass(to, standIn, standIn.Snapshot(), live); err != nil {
			return err
		}
	}
	return nil
}

// dropPasses drops the passes that are not among others.
func (f *Frame) dropPasses(passes, others []*record.Live) {
	if len(passes) == 0 {
		return
	}
	among := make(map[*record.Live]bool, len(others))
	for _, p := range others {
		among[p] = true
	}
	for _, p := range passes {
		if !among[p] {
			f.recorded.Drop(p)
		}
	}
}

// checkScreen refuses to render what has a size only on a screen, while the graph has had none.
func (f *Frame) checkScreen() error {
	switch o := f.sizes.unknown; {
	case f.screen != plan.Size{}:
		return nil
	case f.objects[&f.graph.Screen.Resource] != nil:
		return errNoSurface
	case slices.ContainsFunc(f.items, func(i item) bool { return i.section != nil && i.section.measures == nil }):
		return errors.New("a function given to Sized takes the screen's size, but the graph has no screen: " +
			"render to a surface, or add the passes without Sized, and derive sizes with SizeFrom and NewScratchSized")
	case o != nil:
		return fmt.Errorf("cannot render: %w", errNoScreen(o))
	}
	return nil
}
