//go:build amd64 || arm64

package native

import (
	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Cocoa names a window by its NSWindow, and gives the window's content view a
// Metal layer. Call it on the main thread.
func Cocoa(window uintptr) Window {
	_, err := purego.Dlopen("/System/Library/Frameworks/QuartzCore.framework/QuartzCore", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil || window == 0 {
		return Metal(0)
	}
	selector := objc.RegisterName
	layer := objc.ID(objc.GetClass("CAMetalLayer")).Send(selector("layer"))
	layer.Send(selector("setContentsScale:"), objc.Send[float64](objc.ID(window), selector("backingScaleFactor")))
	view := objc.ID(window).Send(selector("contentView"))
	view.Send(selector("setLayer:"), layer) // the view now owns it
	view.Send(selector("setWantsLayer:"), true)
	return Metal(uintptr(layer))
}
