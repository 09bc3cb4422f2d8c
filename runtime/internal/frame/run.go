package frame

import (
	"context"
	"errors"

	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// runner is what Run keeps of a graph.
type runner struct {
	turn    chan struct{} // holds a token during Run
	ran     bool          // Run has been called before
	frame   *Frame        // for the next Run, or nil
	changes uint64        // of the graph, when that was compiled
}

var errInOwnPass = errors.New("the graph is already running, and a pass's function cannot wait for that")

// Run renders one frame of the graph with no screen. Calls from several goroutines take turns.
func (g *Graph) Run(ctx context.Context) error {
	if err := errors.Join(ctx.Err(), g.Dev.Err()); err != nil {
		return err
	}
	if err := takeTurn(ctx, g.runner.turn, inOwnFunction, errInOwnPass); err != nil {
		return err
	}
	defer func() { <-g.runner.turn }()
	return g.runner.run(ctx, g)
}

func inOwnFunction() bool { return caller.Recordings() > 0 || caller.Declaring() }

func (r *runner) run(ctx context.Context, g *Graph) error {
	if changes := g.changes.Load(); r.frame == nil || r.changes != changes || r.frame.format != g.Screen.Format {
		r.closeFrame()
		f, err := g.Compile(ctx)
		if err != nil {
			return err
		}
		r.frame, r.changes = f, changes
	}
	if !r.ran {
		r.ran = true
		g.contents.hold()    // and never let go, so that its kept targets can be read after the frame is closed
		defer r.closeFrame() // most graphs are run once, and those should leave nothing for the garbage collector
	}
	f := r.frame
	return f.whileRendering(nil, func(now rendering) error {
		defer f.releaseTemporaries()
		_, err := f.submit(now)
		return err
	})
}

func (r *runner) closeFrame() {
	if r.frame != nil {
		r.frame.Close()
		r.frame = nil
	}
}

// releaseTemporaries gives up the frame's scratch arrays and transient textures, and keeps its plans.
func (f *Frame) releaseTemporaries() {
	for _, planned := range f.schedules[0].plan.Stores {
		if r := planned.Resource; r != nil && r.Buffer && f.objects[r].Owner != nil {
			targetOf(f.objects[r]).release()
		}
	}
	if len(f.textures) > 0 {
		for _, s := range f.schedules {
			s.textures = nil
		}
		f.trim()
	}
}
