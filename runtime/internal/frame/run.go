package frame

import (
	"context"
	"errors"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Run renders one frame of the graph with no screen. Calls from several goroutines take turns.
func (g *Graph) Run(ctx context.Context) error {
	if err := errors.Join(ctx.Err(), g.Dev.Err()); err != nil {
		return err
	}
	r, err := g.takeRunner(ctx)
	if err != nil {
		return err
	}
	// Most graphs are run once, and those should leave nothing for the garbage collector.
	if err = r.run(ctx); err != nil || !g.ran.Swap(true) || !g.rerun.CompareAndSwap(nil, r) {
		r.Close()
	}
	return err
}

// runner is a frame that holds no target and no scratch array between its renderings.
type runner struct {
	*Frame
	changes uint64 // of the graph, when it was compiled
	named   map[*plan.Resource]*store.Object
}

func (g *Graph) takeRunner(ctx context.Context) (*runner, error) {
	changes := g.Changes.Load()
	if r := g.rerun.Swap(nil); r != nil {
		if r.changes == changes && r.format == g.Screen.Format {
			r.holdObjects(r.named)
			return r, nil
		}
		r.Close()
	}
	f, err := g.Compile(ctx)
	return &runner{Frame: f, changes: changes}, err
}

func (r *runner) run(ctx context.Context) error {
	g := r.graph
	if err := g.takeTurn(ctx); err != nil {
		return err
	}
	defer func() { <-g.running }()
	err := r.Render(nil)
	for _, o := range r.objects {
		if o.Life == plan.Kept {
			o.Hold() // until the garbage collector finds it, so that it can be read
		}
	}
	r.named = r.objects
	r.holdObjects(nil)
	if len(r.textures) > 0 {
		for _, s := range r.schedules {
			s.textures = nil
		}
		r.trim()
	}
	return err
}

func (g *Graph) takeTurn(ctx context.Context) error {
	select {
	case g.running <- struct{}{}:
		return nil
	default:
	}
	if caller.InPass() {
		return errors.New("the graph is already running, and a pass's function cannot wait for that")
	}
	select {
	case g.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
