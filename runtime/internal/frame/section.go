package frame

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// section is the part of a graph that a function given to Sized declares. The function may also set
// buffers and variables, so only its latest call counts, and all the frames of the graph follow that.
type section struct {
	declare func(plan.Size)
	latest  *expansion // nil until a call has succeeded
	// measures holds the textures whose sizes declare asks for. If it is nil, declare takes the screen's size itself.
	measures []*store.Object
}

// sizeless returns a texture that the section measures and that has no size without a screen, or nil.
func (s *section) sizeless() *store.Object {
	for _, o := range s.measures {
		if !newSizes(plan.Size{}).addTexture(o) {
			return o
		}
	}
	return nil
}

// expansion is one call of a section's function.
type expansion struct {
	screen  plan.Size
	resizes uint64 // of the graph's targets, before the call
	passes  []*Pass
	err     error
}

func (e *expansion) refuse(err error) {
	if e.err == nil {
		e.err = err
	}
}

// sections is what the sections of a graph share.
type sections struct {
	turn  chan struct{} // holds a token while their expansions are read or made
	open  *expansion    // that is being made, and takes the new passes
	calls atomic.Uint64
}

// Sized adds a section, which declare fills for each size.
func (g *Graph) Sized(declare func(plan.Size)) { g.Measuring(nil, declare) }

// Measuring is Sized for a part of a frame file, which asks only for the sizes of some textures.
// If none of those follows the screen, it needs no screen, and is given a zero size while there is none.
func (g *Graph) Measuring(textures []*store.Object, declare func(plan.Size)) {
	if open := g.sections.open; open != nil {
		declare(open.screen)
		return
	}
	g.addItem(item{section: &section{declare: declare, measures: textures}})
}

var errInSized = errors.New("a function given to Sized cannot compile or render a graph whose own such function is running: do that after it has returned")

func (s *sections) lock(ctx context.Context) error {
	return takeTurn(ctx, s.turn, caller.Declaring, errInSized)
}

func (s *sections) unlock() { <-s.turn }

// takeTurn puts a token in a channel that has room for one. It returns
// selfWait in place of waiting if this goroutine may be the one that has the turn.
func takeTurn(ctx context.Context, turn chan<- struct{}, mayHaveIt func() bool, selfWait error) error {
	select {
	case turn <- struct{}{}:
		return nil
	default:
	}
	if mayHaveIt() {
		return selfWait
	}
	select {
	case turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// passesOf returns a section's passes for a real size. It is called with the sections locked.
func (g *Graph) passesOf(s *section, screen plan.Size) ([]*Pass, error) {
	resizes := g.contents.resizes.Load()
	if s.latest == nil || s.latest.screen != screen || s.latest.resizes != resizes {
		e := &expansion{screen: screen, resizes: resizes}
		s.latest = nil
		g.sections.call(s, e)
		if e.err != nil {
			return nil, e.err
		}
		s.latest = e
	}
	return s.latest.passes, nil
}

func (all *sections) call(s *section, e *expansion) {
	all.calls.Add(1)
	all.open = e
	defer func() {
		all.open = nil
		if cause := recover(); cause != nil {
			e.err = record.PanicError("a function given to Sized", cause)
		}
	}()
	caller.Declare(func() { s.declare(e.screen) })
}
