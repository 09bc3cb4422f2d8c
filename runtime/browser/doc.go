// Package browser is the driver for a web browser's WebGPU. It is for
// GOOS=js, and is empty on other systems.
//
//	dev, err := gpu.Open(ctx, browser.Driver{})
//	canvas, err := browser.NewCanvas(js.Global().Get("document").Call("querySelector", "canvas"))
//	...
//	err = browser.Animate(ctx, func(elapsed time.Duration) error {
//		return frame.Render(canvas)
//	})
//
// Calls that wait park their goroutine and leave the page responsive. As with
// all blocking Go code, make them from a goroutine and never directly from a
// js.FuncOf callback.
package browser
