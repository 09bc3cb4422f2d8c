package browser

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"syscall/js"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// stripes differs in each pixel from its neighbours, so that any scaling shows.
const stripes = `
@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
	return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}
@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
	return vec4f(f32(u32(at.x) & 1), f32(u32(at.y) & 1), 0.2, 1);
}`

// The blue of stripes, 0.2, as it is and encoded as sRGB.
const plainBlue, srgbBlue = 51, 124

func stripePainter(t *testing.T, d *Device, c *Canvas, format desc.Format) func() error {
	pipeline := pipelineOf(t, d, stripes, format)
	return func() error {
		width, height := c.Size()
		view, err := c.Acquire(d, format, width, height)
		if err != nil {
			return err
		}
		return errors.Join(d.Submit(&driver.List{Passes: clearingPass(view), Commands: []driver.Command{
			{Op: driver.BeginRenderPass}, {Op: driver.SetPipeline, Handle: pipeline}, drawOf(3), {Op: driver.EndPass},
		}}), c.Present())
	}
}

var errEnough = errors.New("enough frames")

func animate(t *testing.T, frames int, draw func() error) {
	t.Helper()
	err := Animate(t.Context(), func(time.Duration) error {
		frames--
		if frames < 0 {
			return errEnough
		}
		return draw()
	})
	if !errors.Is(err, errEnough) {
		t.Fatal(err)
	}
}

func wantStripes(t *testing.T, element js.Value, width, height int, blue uint8) {
	t.Helper()
	shown := browsertest.Screenshot(t, element)
	if size := shown.Rect.Size(); size != image.Pt(width, height) {
		t.Fatalf("the canvas is shown at %v, want %d x %d", size, width, height)
	}
	for y := range height {
		for x := range width {
			if got, want := shown.RGBAAt(x, y), (color.RGBA{uint8(x & 1 * 255), uint8(y & 1 * 255), blue, 255}); got != want {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestCanvasFollowsThePage(t *testing.T) {
	d, element := open(t), browsertest.Canvas(t, "width: 50vw; height: 50vh")
	paint := stripePainter(t, d, must(NewCanvas(element)), d.Info().ScreenFormat)
	for _, view := range []struct {
		width, height int
		scale         float64
	}{{200, 120, 1}, {320, 80, 1}, {320, 80, 2}, {160, 240, 1.5}} {
		browsertest.SetViewport(t, view.width, view.height, view.scale)
		animate(t, 2, paint)
		wantStripes(t, element, int(float64(view.width)*view.scale/2), int(float64(view.height)*view.scale/2), plainBlue)
	}
}

func TestCanvasWithoutCSSSizeDoesNotGrow(t *testing.T) {
	browsertest.SetViewport(t, 200, 100, 2)
	d, element := open(t), browsertest.Canvas(t, "")
	element.Set("width", 60)
	element.Set("height", 40)
	animate(t, 4, stripePainter(t, d, must(NewCanvas(element)), d.Info().ScreenFormat))
	wantStripes(t, element, 120, 80, plainBlue)
}

func TestCanvasSizeIsItsContentBox(t *testing.T) {
	browsertest.SetViewport(t, 200, 200, 1)
	for css, want := range map[string]image.Point{
		"width: 100px; height: 60px; padding: 5px; border: 2px solid; box-sizing: border-box": {86, 46},
		"width: 100px":                     {100, 50}, // the ratio of the default 300 x 150
		"height: 30px; aspect-ratio: 1":    {30, 30},
		"width: 100px; display: none":      {0, 0},
		"width: 80px; transform: scale(2)": {80, 40},
	} {
		c := must(NewCanvas(browsertest.Canvas(t, css)))
		atOnce := image.Pt(c.Size())
		browsertest.Repaint(t)
		if later := image.Pt(c.Size()); atOnce != want || later != want {
			t.Errorf("%s: the size is %v and then %v, want %v", css, atOnce, later, want)
		}
	}
}

func TestCanvasChangesFormatAndDevice(t *testing.T) {
	browsertest.SetViewport(t, 200, 100, 1)
	element := browsertest.Canvas(t, "width: 32px; height: 16px")
	c, first, second := must(NewCanvas(element)), open(t), open(t)
	format := first.Info().ScreenFormat
	animate(t, 1, stripePainter(t, first, c, format))
	wantStripes(t, element, 32, 16, plainBlue)
	animate(t, 1, stripePainter(t, first, c, format+"-srgb"))
	wantStripes(t, element, 32, 16, srgbBlue)
	check(first.Close())
	animate(t, 1, stripePainter(t, second, c, format))
	wantStripes(t, element, 32, 16, plainBlue)
	for _, entry := range second.table.All() {
		if entry.Kind == driver.KindView {
			t.Error("a presented view is still alive")
		}
	}
}

func TestHiddenCanvasSkipsFrames(t *testing.T) {
	d := open(t)
	paint := stripePainter(t, d, must(NewCanvas(browsertest.Canvas(t, "display: none"))), d.Info().ScreenFormat)
	if err := paint(); !errors.Is(err, driver.ErrNoImage) {
		t.Errorf("got %v, want ErrNoImage", err)
	}
}

func TestOffscreenCanvas(t *testing.T) {
	d, offscreen := open(t), eval("new OffscreenCanvas(4, 2)")
	check(stripePainter(t, d, must(NewCanvas(offscreen)), d.Info().ScreenFormat)())
	copied := eval("new OffscreenCanvas(4, 2).getContext('2d')")
	copied.Call("drawImage", offscreen, 0, 0)
	var pixel [4]byte
	js.CopyBytesToGo(pixel[:], copied.Call("getImageData", 3, 0, 1, 1).Get("data"))
	if want := [4]byte{255, 0, plainBlue, 255}; pixel != want {
		t.Errorf("got %v, want %v", pixel, want)
	}
}

func TestNewCanvasRefuses(t *testing.T) {
	taken := browsertest.Canvas(t, "")
	taken.Call("getContext", "2d")
	_, err := NewCanvas(taken)
	wantError(t, err, "another kind")
	for _, script := range []string{"null", "undefined", "'#screen'", "document.body"} {
		_, err := NewCanvas(eval(script))
		wantError(t, err, "is not a canvas")
	}
}

func TestAnimateDrawsWithinTheCallback(t *testing.T) {
	spy := eval(`{
		const request = requestAnimationFrame, spy = { inside: false, stop() { requestAnimationFrame = request; } };
		requestAnimationFrame = f => request(now => { spy.inside = true; f(now); spy.inside = false; });
		spy
	}`)
	defer spy.Call("stop")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var times []time.Duration
	err := Animate(ctx, func(elapsed time.Duration) error {
		if !spy.Get("inside").Bool() {
			t.Errorf("frame %d is drawn outside the callback", len(times))
		}
		times = append(times, elapsed)
		if len(times) == 3 {
			cancel()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) || len(times) != 3 || times[0] != 0 || times[1] <= 0 || times[2] <= times[1] {
		t.Errorf("Animate returned %v after frames at %v", err, times)
	}
}

// fill clears a view to a colour, or with a pipeline draws on the left half of what it holds.
func fill(d *Device, view driver.Handle, clear [4]float64, pipeline driver.Handle) error {
	list := &driver.List{Passes: clearingPass(view), Commands: []driver.Command{{Op: driver.BeginRenderPass}}}
	list.Passes[0].Colors[0].Clear = clear
	if pipeline != 0 {
		list.Passes[0].Colors[0].Load = driver.LoadKeep
		list.Commands = append(list.Commands, driver.Command{Op: driver.SetPipeline, Handle: pipeline},
			driver.Command{Op: driver.SetScissor, Args: [driver.MaxOffsets]uint32{0, 0, 4, 4}}, drawOf(3))
	}
	list.Commands = append(list.Commands, driver.Command{Op: driver.EndPass})
	return d.Submit(list)
}

func wantShown(t *testing.T, element js.Value, x int, want color.RGBA) {
	t.Helper()
	got := browsertest.Screenshot(t, element).RGBAAt(x, 0)
	for _, d := range []int{int(got.R) - int(want.R), int(got.G) - int(want.G), int(got.B) - int(want.B)} {
		if d < -1 || d > 1 {
			t.Fatalf("column %d shows %v, want %v", x, got, want)
		}
	}
}

func TestCanvasTwins(t *testing.T) {
	browsertest.SetViewport(t, 200, 100, 1)
	d, element := open(t), browsertest.Canvas(t, "width: 8px; height: 4px")
	c, pipeline := must(NewCanvas(element)), pipelineOf(t, d, stripes, d.Info().ScreenFormat)
	animate(t, 2, func() error {
		plain, srgb, err := c.AcquireTwins(d, 8, 4)
		return errors.Join(err, fill(d, srgb, [4]float64{0, 0, 0.2, 1}, 0), fill(d, plain, [4]float64{}, pipeline), c.Present())
	})
	wantShown(t, element, 0, color.RGBA{B: plainBlue})
	wantShown(t, element, 6, color.RGBA{B: srgbBlue})
}

// needHDRCanvas ends a test in Firefox, whose canvas must refuse the format in the agreed way.
func needHDRCanvas(t *testing.T, d *Device) {
	c := must(NewCanvas(eval("new OffscreenCanvas(1, 1)")))
	if _, err := c.Acquire(d, driver.HDRFormat, 1, 1); errors.Is(err, errors.ErrUnsupported) && !c.HasHDR(d) && browsertest.InFirefox() {
		t.Skip(err)
	}
}

func TestCanvasTransparencyAndHDR(t *testing.T) {
	browsertest.SetViewport(t, 200, 100, 1)
	d, element := open(t), browsertest.Canvas(t, "width: 8px; height: 4px; background: #00f")
	c := must(NewCanvas(element))
	for _, test := range []struct {
		format      desc.Format
		transparent bool
		want        color.RGBA
	}{
		{d.Info().ScreenFormat, false, color.RGBA{R: 26}},
		{d.Info().ScreenFormat, true, color.RGBA{R: 26, B: 127}},
		{driver.HDRFormat, false, color.RGBA{R: 89}},             // 0.1, encoded
		{driver.HDRFormat, true, color.RGBA{R: 124 / 2, B: 127}}, // half of 0.2, encoded
	} {
		if test.format == driver.HDRFormat {
			needHDRCanvas(t, d)
		}
		c.SetTransparent(test.transparent)
		animate(t, 2, func() error {
			view, err := c.Acquire(d, test.format, 8, 4)
			return errors.Join(err, fill(d, view, [4]float64{0.1, 0, 0, 0.5}, 0), c.Present())
		})
		wantShown(t, element, 1, test.want)
	}
}

func TestHDRCanvasKeepsBrightColours(t *testing.T) {
	d, c := open(t), must(NewCanvas(eval("new OffscreenCanvas(4, 2)")))
	needHDRCanvas(t, d)
	check(fill(d, must(c.Acquire(d, driver.HDRFormat, 4, 2)), [4]float64{4, 1, 0, 1}, 0))
	check(c.Present())
	got := eval(`canvas => {
		const copy = new OffscreenCanvas(4, 2).getContext("2d", { colorType: "float16" });
		copy.drawImage(canvas, 0, 0);
		return copy.getImageData(0, 0, 1, 1, { pixelFormat: "rgba-float16" }).data;
	}`).Invoke(c.element)
	if red, green := got.Index(0).Float(), got.Index(1).Float(); math.Abs(red-1.825) > 0.01 || math.Abs(green-1) > 0.01 {
		t.Errorf("4 and 1 are shown as %g and %g, want 1.825 and 1", red, green)
	}
	for _, high := range []bool{false, true} {
		restore := eval(`matches => { const old = matchMedia; matchMedia = () => ({ matches }); return () => { matchMedia = old; }; }`).Invoke(high)
		if c.HasHDR(d) != high {
			t.Errorf("HasHDR is not %t", high)
		}
		restore.Invoke()
	}
}
