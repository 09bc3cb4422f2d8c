package cogent

import (
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/cogentcore/webgpu/jsx"
	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func TestSurface(t *testing.T) {
	p, canvas := newProgram(t), browsertest.Canvas(t, "")
	d := p.open(t)
	surface := WrapSurface(p.instance.CreateSurface(&wgpu.SurfaceDescriptor{Canvas: canvas}), p.adapter, func() (int, int) {
		return canvas.Get("width").Int(), canvas.Get("height").Int()
	})
	for _, frame := range []struct {
		format desc.Format
		size   image.Point
		blue   uint8
	}{{"bgra8unorm", image.Pt(40, 20), 51}, {"bgra8unorm-srgb", image.Pt(16, 64), 124}} {
		canvas.Set("width", frame.size.X)
		canvas.Set("height", frame.size.Y)
		width, height := surface.Size()
		check(d.Submit(clearing(must(surface.Acquire(d, frame.format, width, height)), [4]float64{1, 0, 0.2, 1})))
		check(surface.Present())
		shown := browsertest.Screenshot(t, canvas)
		wantEqual(t, shown.Rect.Size(), nil, frame.size)
		wantEqual(t, shown.RGBAAt(width-1, height-1), nil, color.RGBA{255, 0, frame.blue, 255})
	}
}

func TestLostDevice(t *testing.T) {
	d := newProgram(t).open(t)
	d.faults.device.Call("destroy")
	jsx.Await(d.faults.device.Get("lost"))
	if err := d.Submit(&driver.List{}); !errors.Is(err, driver.ErrLost) {
		t.Errorf("got %v, want ErrLost", err)
	}
}

func TestWhatTheBrowserSideLacksIsNamed(t *testing.T) {
	p := newProgram(t)
	d := p.open(t)
	view, _, err := d.ImportView(must(must(p.device.CreateTexture(&pixelTexture)).CreateView(nil)), pixelTexture)
	check(err)
	for op, name := range map[driver.Op]string{
		driver.SetViewport: "viewport", driver.SetScissor: "scissor", driver.SetStencilReference: "stencil reference",
		driver.SetBlendConstant: "blend constant", driver.DrawIndirect: "indirect draw",
	} {
		wantLack(t, d.Submit(clearing(view, [4]float64{}, driver.Command{Op: op})), name)
	}
}
