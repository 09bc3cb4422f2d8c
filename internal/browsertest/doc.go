// Package browsertest runs a package's tests under GOOS=js, in headless
// Chromium with WebGPU, or in the Firefox that $WGSLGEN_FIREFOX names. One test does it for the whole package:
//
//	func TestInBrowser(t *testing.T) { browsertest.Run(t) }
//
// There, tests can also call Canvas, Screenshot and SetViewport.
package browsertest
