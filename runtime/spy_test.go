package runtime_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// watcher is a real device that counts what passes through it.
type watcher struct {
	driver.Device
	t testing.TB
	// onPipeline, if set, runs before each pipeline is made.
	onPipeline func()
	// trusting leaves out the check of each release, which looks through every bundle.
	trusting bool

	mu      sync.Mutex
	seen    watched
	bundled map[driver.Handle][]driver.Command
}

type watched struct {
	pipelines, releasedPipelines  int
	bundles, replays, dropped     int
	submits, draws, mostInstances int
	merged                        int // passes that several share
	resumed                       int // passes that have the name of the one before
}

func openWatched(t testing.TB) (*gpu.Device, *watcher) {
	w := &watcher{Device: testenv.Device(t, testDriver), t: t, bundled: map[driver.Handle][]driver.Command{}}
	return openOn(t, w), w
}

func (w *watcher) counts() watched {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen
}

func (w *watcher) count(counter *int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*counter++
}

func (w *watcher) notePipeline() {
	w.count(&w.seen.pipelines)
	if w.onPipeline != nil {
		w.onPipeline()
	}
}

func (w *watcher) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (driver.Handle, error) {
	w.notePipeline()
	return w.Device.CreateRenderPipeline(ctx, p)
}

func (w *watcher) CreateComputePipeline(ctx context.Context, p *driver.ComputePipeline) (driver.Handle, error) {
	w.notePipeline()
	return w.Device.CreateComputePipeline(ctx, p)
}

func (w *watcher) CreateBundle(b driver.Bundle) (driver.Handle, error) {
	handle, err := w.Device.CreateBundle(b)
	if err != nil {
		w.t.Errorf("the driver refused a bundle: %v", err)
		return 0, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.bundles++
	w.bundled[handle] = slices.Clone(b.Commands)
	return handle, nil
}

func (w *watcher) CreateOcclusionQueries(label string, count int) (driver.Handle, error) {
	return w.Device.(driver.OcclusionQuerier).CreateOcclusionQueries(label, count)
}

func (w *watcher) Release(kind driver.Kind, handle driver.Handle) {
	switch kind {
	case driver.KindRenderPipeline:
		w.count(&w.seen.releasedPipelines)
	case driver.KindBundle:
		w.count(&w.seen.dropped)
	}
	if !w.trusting {
		w.checkUnbundled(handle)
	}
	w.Device.Release(kind, handle)
}

// checkUnbundled fails if a bundle outlives what it names, as the driver may give that handle to another object.
func (w *watcher) checkUnbundled(handle driver.Handle) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.bundled, handle)
	for _, commands := range w.bundled {
		if slices.ContainsFunc(commands, func(c driver.Command) bool { return c.Handle == handle }) {
			w.t.Errorf("a bundle names the released object %#x", handle)
		}
	}
}

func (w *watcher) Submit(list *driver.List) error {
	w.mu.Lock()
	w.seen.submits++
	for i := 1; i < len(list.Passes); i++ {
		if strings.Contains(list.Passes[i].Label, " and ") {
			w.seen.merged++
		}
		if list.Passes[i].Label == list.Passes[i-1].Label && strings.Contains(list.Passes[i].Label, "tiles") {
			w.seen.resumed++
		}
	}
	for _, c := range list.Commands {
		switch c.Op {
		case driver.ExecuteBundle:
			w.seen.replays++
		case driver.Draw, driver.DrawIndexed:
			w.seen.draws++
			w.seen.mostInstances = max(w.seen.mostInstances, int(c.Args[1]))
		}
	}
	w.mu.Unlock()
	return w.Device.Submit(list)
}
