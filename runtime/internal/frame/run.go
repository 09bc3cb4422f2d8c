package frame

import (
	"context"
	"errors"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// Run compiles the graph and renders one frame with no screen. Calls from several goroutines take turns.
func (g *Graph) Run(ctx context.Context) error {
	f, err := g.Compile(ctx)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := g.takeTurn(ctx); err != nil {
		return err
	}
	defer func() { <-g.running }()
	err = f.Render(nil)
	for _, o := range f.objects {
		if o.Life == plan.Kept {
			o.Hold() // until the garbage collector finds it, so that it can be read
		}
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
