// Package inspect serves a page that shows the inside of a running frame: its
// passes and their times, any target or buffer after any pass, and what its shaders print.
//
//	page, err := inspect.Serve(frame, "localhost:6060")
//
// The program goes on calling Render, which answers what the page has asked since the last frame.
// The package links the WGSL front end, so import it only in builds for development.
package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Server serves the page of one frame at a time. Any goroutine may use it.
type Server struct {
	url     string
	http    *http.Server
	alive   context.Context
	stop    context.CancelCauseFunc
	shaders shaders
	held    heldImages

	mu      sync.Mutex // is never held while waiting for a client or for the GPU
	frame   *gpu.Frame
	shown   int           // counts the calls of Show
	waiting []*request    // for the next rendering
	wanted  chan struct{} // is closed while a frame is shown and some request waits
	frames  int           // counts the renderings that were looked into
	latest  *survey       // of the last such rendering, or nil after Show
	edits   []edit        // never changed in place, as a rendering may be reading it
	title   string
	reports map[string]string
	page    pageState
}

var errClosed = fmt.Errorf("cannot use the inspector: %w", gpu.ErrClosed)

// Serve starts to serve the page of a frame, which may be nil until [Server.Show], and returns at once.
// An address with no host, such as ":6060", is on loopback, and the empty one takes any free port there.
// The page has no password: whoever can reach the address can see and change the frame.
func Serve(frame *gpu.Frame, address string) (*Server, error) {
	host, port, err := net.SplitHostPort(cmp.Or(address, ":0"))
	if err != nil {
		return nil, fmt.Errorf("the inspector takes an address such as localhost:6060: %w", err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, fmt.Errorf("starting the inspector: %w", err)
	}
	at := *listener.Addr().(*net.TCPAddr)
	guard := guard{name: host, public: !at.IP.IsLoopback()}
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	s := &Server{url: "http://" + at.String() + "/", wanted: make(chan struct{}), reports: map[string]string{}}
	s.alive, s.stop = context.WithCancelCause(context.Background())
	s.http = &http.Server{Handler: guard.wrap(s.routes()), ReadTimeout: time.Minute, WriteTimeout: 5 * time.Minute}
	s.Show(frame)
	go func() { s.stop(s.http.Serve(listener)) }()
	return s, nil
}

// URL returns the address of the page. It ends in a slash.
func (s *Server) URL() string { return s.url }

// Close stops the server, and releases the edits of uniforms. Twice is harmless.
func (s *Server) Close() error {
	s.stop(errClosed)
	s.Show(nil)
	return s.http.Close()
}

// Show turns the page to another frame, or to none. The page keeps its choices, and edits hold for buffers of the same names.
func (s *Server) Show(frame *gpu.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := sealed.Of(s.frame); old != nil {
		old.Intercept(nil)
	}
	if sealed.Of(frame) == nil || s.alive.Err() != nil {
		frame = nil
	}
	s.frame, s.latest = frame, nil
	s.shown++
	s.arm()
}

// SetTitle gives the page a title.
func (s *Server) SetTitle(title string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.title = title
}

// Report shows an error on the page, until the next call with the same name. A nil error shows nothing.
// The errors of package reload show by themselves.
func (s *Server) Report(name string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		delete(s.reports, name)
	} else {
		s.reports[name] = err.Error()
	}
}

// Wait returns once the page or a script needs a frame to be rendered. It is for a program that has no window.
func (s *Server) Wait(ctx context.Context) error {
	s.mu.Lock()
	wanted := s.wanted
	s.mu.Unlock()
	select {
	case <-wanted:
	case <-ctx.Done():
	case <-s.alive.Done():
	}
	return errors.Join(ctx.Err(), context.Cause(s.alive))
}

// status is what the page can learn while nothing renders.
type status struct {
	Title string `json:"title"`
	// Version changes when a frame is shown or a shader is reloaded.
	Version    uint64   `json:"version"`
	Errors     []string `json:"errors"`
	Edits      []edit   `json:"edits"`
	TakesInput bool     `json:"takesInput"`
}

func (s *Server) status(*query) (status, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := status{Title: s.title, Version: uint64(s.shown) << 20, Edits: append([]edit{}, s.edits...), TakesInput: s.page.polled}
	failures := slices.AppendSeq([]string{}, maps.Values(s.reports))
	if f := sealed.Of(s.frame); f != nil {
		now.Version += f.Device().Pipelines.Revisions()
		for _, failure := range f.Device().ReloadFailures.Range {
			failures = append(failures, failure.(string))
		}
	}
	slices.Sort(failures)
	now.Errors = slices.DeleteFunc(slices.Compact(failures), func(failure string) bool { return failure == "" })
	return now, nil
}
