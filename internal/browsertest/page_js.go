package browsertest

import (
	"encoding/base64"
	"image"
	"image/draw"
	"image/png"
	"math"
	"strings"
	"syscall/js"
	"testing"
	"time"
)

// Run skips the test: it is in the browser already.
func Run(t *testing.T, _ ...string) { t.Skip("in the browser already") }

// InFirefox reports whether the browser is Firefox.
func InFirefox() bool {
	return strings.Contains(js.Global().Get("navigator").Get("userAgent").String(), "Firefox")
}

// Canvas adds a <canvas> with the given CSS to the page, for as long as the test lasts.
func Canvas(t testing.TB, css string) js.Value {
	document := js.Global().Get("document")
	canvas := document.Call("createElement", "canvas")
	canvas.Set("style", "display: block; "+css)
	document.Get("body").Call("append", canvas)
	t.Cleanup(func() { canvas.Call("remove") })
	return canvas
}

// SetViewport gives the page a size in CSS pixels and a devicePixelRatio, and
// waits until it is laid out.
func SetViewport(t testing.TB, width, height int, scale float64) {
	t.Helper()
	Await(t, js.Global().Call("browsertestViewport", map[string]any{"Width": width, "Height": height, "Scale": scale}))
	Repaint(t)
}

// Repaint waits until the page has been laid out and painted.
func Repaint(t testing.TB) {
	t.Helper()
	Await(t, js.Global().Call("eval", "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"))
}

// Screenshot returns what the browser shows of an element, in the display's pixels.
func Screenshot(t testing.TB, element js.Value) *image.RGBA {
	t.Helper()
	Repaint(t)
	encoded := Await(t, js.Global().Call("browsertestScreenshot", t.Name())).String()
	screen, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	box, scale := element.Call("getBoundingClientRect"), js.Global().Get("devicePixelRatio").Float()
	edge := func(name string) int { return int(math.Round(box.Get(name).Float() * scale)) }
	area := image.Rect(edge("left"), edge("top"), edge("right"), edge("bottom"))
	if !area.In(screen.Bounds()) {
		t.Fatalf("the element, at %v, is not within the viewport %v", area, screen.Bounds())
	}
	shown := image.NewRGBA(area.Sub(area.Min))
	draw.Draw(shown, shown.Rect, screen, area.Min, draw.Src)
	return shown
}

// ThreadTime returns the CPU time that the page's main thread has used. Unlike
// the clock, it stands still while the software GPU has the processor.
func ThreadTime(t testing.TB) time.Duration {
	t.Helper()
	return time.Duration(Await(t, js.Global().Call("browsertestThreadTime")).Float() * float64(time.Second))
}

// Await returns the value of a promise, or fails the test.
func Await(t testing.TB, promise js.Value) js.Value {
	t.Helper()
	outcomes := make(chan js.Value, 1)
	settled := js.FuncOf(func(_ js.Value, args []js.Value) any {
		outcomes <- args[0].Index(0)
		return nil
	})
	defer settled.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", settled)
	outcome := <-outcomes
	if outcome.Get("status").String() == "rejected" {
		t.Fatal(js.Error{Value: outcome.Get("reason")})
	}
	return outcome.Get("value")
}
