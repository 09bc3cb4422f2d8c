package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wgslgen/wgslgen/internal/preview"
	"github.com/wgslgen/wgslgen/internal/watch"
	"github.com/wgslgen/wgslgen/reflect"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/inspect"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// longestStep is the most that the clock moves between two frames, so that it waits while no page is open.
const longestStep = 100 * time.Millisecond

// A showing is a call of run that shows its frame in a page.
type showing struct {
	*runner
	page *inspect.Server

	mu     sync.Mutex
	player *preview.Player
	fault  string // the latest that was printed
}

// serve shows the file in the inspector's page, and follows its changes, until it is interrupted.
func (r *runner) serve(ctx context.Context) error {
	watcher, err := watch.New(r.dir, ".wgsl", ".wesl", "frame.toml")
	if err != nil {
		return err
	}
	defer watcher.Close()
	// An edit can mend a fault in a file, but one in the flags takes a new call.
	first, loadErr := r.load()
	switch _, inFile := errors.AsType[reflect.Diagnostics](loadErr); {
	case loadErr != nil && !inFile:
		return loadErr
	case loadErr == nil && first.Unused != nil:
		return first.Unused
	}
	dev, err := gpu.Open(ctx, native.Driver{})
	if err != nil {
		return err
	}
	defer dev.Close()
	page, err := inspect.Serve(nil, r.address)
	if err != nil {
		return err
	}
	defer page.Close()
	page.SetTitle(r.file)
	s := &showing{runner: r, page: page, player: preview.NewPlayer(dev, r.recording.Width, r.recording.Height, r.recording.First)}
	s.reload(ctx, first, loadErr)
	fmt.Println(page.URL())

	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return s.follow(running, watcher) })
	group.Go(func() error { return s.play(running) })
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// follow loads the file again after each change.
func (s *showing) follow(ctx context.Context, watcher *watch.Watcher) error {
	for {
		if err := watcher.Wait(ctx); err != nil {
			return err
		}
		loaded, err := s.load()
		s.reload(ctx, loaded, err)
	}
}

func (s *showing) reload(ctx context.Context, loaded *preview.Preview, loadErr error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if loadErr != nil {
		s.player.Refuse(loadErr)
	} else {
		s.player.Reload(ctx, loaded, s.page.Show)
	}
	s.report()
}

// play renders a frame whenever the page wants one.
func (s *showing) play(ctx context.Context) error {
	s.page.Input() // which tells the page that drags are for the camera
	for last := time.Now(); ; {
		if err := s.page.Wait(ctx); err != nil {
			return err
		}
		now := time.Now()
		step := min(now.Sub(last), longestStep)
		last = now
		if s.page.Paused() {
			step = 0
		}
		if err := s.step(step); errors.Is(err, gpu.ErrLost) {
			return errReported
		}
	}
}

func (s *showing) step(step time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.page.Input()
	if !s.given["size"] && in.Width > 0 && in.Height > 0 {
		s.player.Resize(in.Width, in.Height)
	}
	s.player.Step(step.Seconds(), preview.Hand{At: [2]float64{float64(in.X), float64(in.Y)}, Pressed: in.Down, Turns: float64(in.Wheel)})
	s.report()
	return s.player.Err()
}

// report shows the player's error in the page and on the terminal, if that has changed.
func (s *showing) report() {
	err, fault := s.player.Err(), ""
	if err != nil {
		fault = err.Error()
	}
	if fault == s.fault {
		return
	}
	s.fault = fault
	s.page.Report(s.file, err)
	if report(err) == 0 {
		fmt.Fprintf(os.Stderr, "wgslgen: %s is running\n", s.file)
	}
}
