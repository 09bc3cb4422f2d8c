//go:build (linux || windows) && (amd64 || arm64)

package native

// mayShowHDR reports whether the offer of a format of high dynamic range means that the display has one.
// Windows offers it on any display, and shows its 1 as 80 nits, which is not the white of the desktop.
func (w Window) mayShowHDR() bool { return w.system == "linux" }

// declareColors does nothing, as here the colour space follows from the format.
func (Window) declareColors(bool) {}
