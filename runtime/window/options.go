package window

import "github.com/wgslgen/wgslgen/runtime/native"

// Option is a choice for Open.
type Option func(*settings)

type settings struct {
	mode        native.PresentMode
	transparent bool
}

// PresentMode says when frames are shown. The default is [native.Fifo]. SetPresentMode changes it later.
func PresentMode(mode native.PresentMode) Option { return func(s *settings) { s.mode = mode } }

// Transparent lets the desktop show through the frames, by their premultiplied
// alpha. Where the system cannot, the window is opaque.
func Transparent() Option { return func(s *settings) { s.transparent = true } }
