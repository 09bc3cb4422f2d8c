package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// request is work for the next rendering, which the program's goroutine does. That only starts the
// copies from the GPU: a client's goroutine waits for them, so no client can hold up a frame.
type request struct {
	// Each of these is optional.
	before   func(*gpu.Frame) error // if it fails, so does the request
	look     *look
	listener *listener
	instead  func(*gpu.Frame, gpu.Surface) error // runs in place of the rendering

	done chan struct{}
	seen *survey
	err  error
}

const (
	// patience is how long a request waits for the program to begin a frame.
	patience = 30 * time.Second
	// maxServed bounds the work that clients can add to one frame.
	maxServed = 8
)

func unavailable(err error) error { return refusal{err, http.StatusServiceUnavailable} }

// render waits for a rendering that serves a request, and returns what that was made of.
func (s *Server) render(ctx context.Context, r *request) (*survey, error) {
	r.done = make(chan struct{})
	s.mu.Lock()
	s.waiting = append(s.waiting, r)
	s.arm()
	s.mu.Unlock()

	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the program has not rendered the frame for %v", patience))
	defer cancel()
	select {
	case <-r.done:
	case <-ctx.Done():
		if s.withdraw(r) {
			return nil, unavailable(context.Cause(ctx))
		}
		<-r.done
	}
	return r.seen, r.err
}

// withdraw takes a request back, unless a rendering has it already.
func (s *Server) withdraw(r *request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.Index(s.waiting, r)
	if at >= 0 {
		s.waiting = slices.Delete(s.waiting, at, at+1)
		s.arm()
	}
	return at >= 0
}

// arm has Render come to the server if that has work for it, and otherwise not at all. It is called with mu held.
func (s *Server) arm() {
	shown, f := s.frame, sealed.Of(s.frame)
	isWanted := f != nil && len(s.waiting) > 0
	select {
	case <-s.wanted:
		if !isWanted {
			s.wanted = make(chan struct{})
		}
	default:
		if isWanted {
			close(s.wanted)
		}
	}
	switch {
	case f == nil:
	case isWanted || len(s.edits) > 0:
		f.Intercept(func(surface driver.Surface) error { return s.serve(shown, surface) })
	default:
		f.Intercept(nil)
	}
}

// take returns the requests for a rendering of a frame. One with a listener or a function of its own comes alone.
func (s *Server) take(shown *gpu.Frame) (taken []*request, edits []edit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if shown != s.frame {
		return nil, nil
	}
	count := min(len(s.waiting), maxServed)
	if at := slices.IndexFunc(s.waiting[:count], func(r *request) bool { return r.instead != nil || r.listener != nil }); at >= 0 {
		count = max(at, 1)
	}
	taken, s.waiting = s.waiting[:count], slices.Clone(s.waiting[count:])
	s.arm()
	return taken, s.edits
}

// serve is the frame's Render while the server has work for it.
func (s *Server) serve(shown *gpu.Frame, surface driver.Surface) error {
	taken, edits := s.take(shown)
	defer func() {
		for _, r := range taken {
			close(r.done)
		}
	}()
	if len(taken) == 1 && taken[0].instead != nil {
		taken[0].err = taken[0].instead(shown, surface)
		return nil
	}
	f := sealed.Of(shown)
	w := &watcher{dev: f.Device(), shaders: &s.shaders, edits: edits}
	in := frame.Inspection{Watcher: w}
	for _, r := range taken {
		if r.before != nil {
			r.err = r.before(shown)
		}
		if r.look != nil {
			w.looks, in.Probes = append(w.looks, r.look), append(in.Probes, &r.look.Probe)
		}
		if r.listener != nil {
			in.Printer = r.listener.printerOn(f.Device())
		}
	}
	submitted, err := f.Inspect(surface, in)
	if submitted {
		s.publish(shown, w.survey)
	}
	for _, r := range taken {
		r.seen = w.survey
		if !submitted {
			r.err = unavailable(cmp.Or(err, frame.ErrSkipped))
		}
	}
	return err
}

// publish makes a survey the latest, and gives it its number.
func (s *Server) publish(of *gpu.Frame, seen *survey) {
	seen.plan = sealed.Of(of).Plan()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frames++
	seen.Number = s.frames
	if of == s.frame {
		s.latest = seen
	}
}

// withSurvey answers a query that names parts of the frame. If the latest survey proves to be out of date, it takes a new one.
func withSurvey[T any](ctx context.Context, s *Server, answer func(*survey) (T, error)) (result T, err error) {
	s.mu.Lock()
	known := s.latest
	s.mu.Unlock()
	if known != nil {
		result, err = answer(known)
		if !errors.Is(err, frame.ErrStale) && statusOf(err) != http.StatusNotFound {
			return result, err
		}
	}
	known, err = s.render(ctx, &request{})
	if err != nil {
		return result, err
	}
	result, err = answer(known)
	if errors.Is(err, frame.ErrStale) {
		err = unavailable(err)
	}
	return result, err
}
