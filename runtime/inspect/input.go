package inspect

import "time"

// Input is what the user does over the page's picture.
type Input struct {
	X, Y  float32 // the pointer, in the screen's pixels from the top left
	Down  bool    // the main button
	Wheel float32 // the sum of its notches so far; scrolling down adds to it
	// Width and Height are the room that the page has for the picture, or zero until a page has said.
	Width, Height int
}

// pageState is what a page has last said.
type pageState struct {
	Input
	paused bool
	heard  time.Time
	polled bool // the program has called Input
}

// isOpen reports whether a page has spoken lately. One that is closed must not leave a program paused or dragging.
func (p *pageState) isOpen() bool { return time.Since(p.heard) < 3*time.Second }

// Input returns the pointer over the page's picture. From the first call on, the page leaves
// plain drags and the wheel to the program, and pans and zooms only while Shift is held.
func (s *Server) Input() Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.page.polled = true
	s.page.Down = s.page.Down && s.page.isOpen()
	return s.page.Input
}

// Paused reports whether a page is open and paused. A program that stops its clock
// meanwhile lets the user go through the passes of one moment. It must go on rendering.
func (s *Server) Paused() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.page.paused && s.page.isOpen()
}

// maxSide bounds the room that a page can claim. Every device has textures of this size.
const maxSide = 8192

// takeInput notes the state of a page. What it leaves out stays as it was, and its wheel is added.
func (s *Server) takeInput(q *query) (status, error) {
	s.mu.Lock()
	p := s.page
	p.X, p.Y = float32(q.float("x", float64(p.X))), float32(q.float("y", float64(p.Y)))
	p.Wheel += float32(q.float("wheel", 0))
	p.Width, p.Height = min(q.count("width", p.Width), maxSide), min(q.count("height", p.Height), maxSide)
	p.Down, p.paused, p.heard = q.flag("down", p.Down), q.flag("paused", p.paused), time.Now()
	err := q.err()
	if err == nil {
		s.page = p
	}
	s.mu.Unlock()
	if err != nil {
		return status{}, err
	}
	return s.status(q)
}
