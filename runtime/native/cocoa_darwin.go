//go:build amd64 || arm64

package native

import (
	"sync"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

var selector = objc.RegisterName

// Cocoa names a window by its NSWindow, and gives the window's content view a
// Metal layer. Call it on the main thread.
func Cocoa(window uintptr) Window {
	_, err := purego.Dlopen("/System/Library/Frameworks/QuartzCore.framework/QuartzCore", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil || window == 0 {
		return Metal(0)
	}
	layer := objc.ID(objc.GetClass("CAMetalLayer")).Send(selector("layer"))
	layer.Send(selector("setContentsScale:"), objc.Send[float64](objc.ID(window), selector("backingScaleFactor")))
	view := objc.ID(window).Send(selector("contentView"))
	view.Send(selector("setLayer:"), layer) // the view now owns it
	view.Send(selector("setWantsLayer:"), true)
	w := Metal(uintptr(layer))
	w.cocoa = window
	return w
}

// mayShowHDR asks the window's screen, since Metal offers the format on any. The screen of a bare layer is not known.
func (w Window) mayShowHDR() bool {
	if w.cocoa == 0 {
		return false
	}
	screen := objc.ID(w.cocoa).Send(selector("screen"))
	headroom := selector("maximumPotentialExtendedDynamicRangeColorComponentValue")
	return screen != 0 && objc.Send[bool](screen, selector("respondsToSelector:"), headroom) && objc.Send[float64](screen, headroom) > 1
}

// declareColors gives the layer its colour space. The library sets none, and
// then a wide-gamut display takes sRGB colours as its own (gfx-rs/wgpu#10013).
func (w Window) declareColors(hdr bool) {
	spaces := colorSpaces()
	space := spaces.srgb
	if hdr {
		space = spaces.extendedLinear
	}
	objc.ID(w.layer).Send(selector("setColorspace:"), space)
}

// colorSpaces returns two CGColorSpaceRefs, which are never released. They are zero, which means none, if they cannot be made.
var colorSpaces = sync.OnceValue(func() (spaces struct{ srgb, extendedLinear uintptr }) {
	library, err := purego.Dlopen("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics", purego.RTLD_LAZY)
	if err != nil {
		return spaces
	}
	var create func(name uintptr) uintptr
	purego.RegisterLibFunc(&create, library, "CGColorSpaceCreateWithName")
	named := func(constant string) uintptr {
		address, err := purego.Dlsym(library, constant)
		if err != nil {
			return 0
		}
		return create(wgpu.Slice[uintptr](address, 1)[0])
	}
	spaces.srgb, spaces.extendedLinear = named("kCGColorSpaceSRGB"), named("kCGColorSpaceExtendedLinearSRGB")
	return spaces
})
