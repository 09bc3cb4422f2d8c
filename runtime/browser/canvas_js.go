package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Canvas is a canvas that frames are rendered to. It implements driver.Surface,
// for one goroutine at a time.
type Canvas struct {
	element, context js.Value
	size             js.Value // the result of measure in glue.js

	// What the context is configured for.
	device *Device
	format desc.Format

	viewDescriptor js.Value
	view           driver.Handle // of the acquired image
}

// NewCanvas takes over a <canvas> element or an OffscreenCanvas. An element's
// size comes from CSS, or else from the width and height that it has now.
func NewCanvas(element js.Value) (*Canvas, error) {
	if element.Type() != js.TypeObject || element.Get("getContext").Type() != js.TypeFunction {
		return nil, fmt.Errorf("%v is not a canvas: check the selector, and that the element is in the page before the program starts", element)
	}
	if _, err := navigatorGPU(); err != nil {
		return nil, err
	}
	script, err := glue()
	if err != nil {
		return nil, err
	}
	c := &Canvas{element: element}
	if err := try(func() { c.context = element.Call("getContext", "webgpu") }); err != nil {
		return nil, err
	}
	if !c.context.Truthy() {
		return nil, errors.New("the canvas gives no WebGPU context: it already has a context of another kind")
	}
	c.size = script.Call("measure", element)
	return c, nil
}

// Size returns the size in the display's pixels. It is zero while the element is not laid out.
func (c *Canvas) Size() (width, height int) {
	return c.size.Get("width").Int(), c.size.Get("height").Int()
}

// Acquire implements driver.Surface. The image lasts until the program next
// waits for the browser, so it must be submitted before that.
func (c *Canvas) Acquire(on driver.Device, format desc.Format, width, height int) (driver.Handle, error) {
	device, ok := on.(*Device)
	if !ok {
		return 0, fmt.Errorf("a canvas needs a device from browser.Driver, not a %T", on)
	}
	if width <= 0 || height <= 0 {
		return 0, driver.ErrNoImage
	}
	c.release()
	view, err := device.create(driver.KindView, func() js.Value {
		c.configure(device, format)
		// Setting a side clears the canvas, even to the value that it has.
		if c.element.Get("width").Int() != width || c.element.Get("height").Int() != height {
			c.element.Set("width", width)
			c.element.Set("height", height)
		}
		return c.context.Call("getCurrentTexture").Call("createView", c.viewDescriptor)
	})
	c.view = view
	return view, err
}

func (c *Canvas) configure(device *Device, format desc.Format) {
	if device == c.device && format == c.format {
		return
	}
	c.context.Call("configure", dict{"device": device.raw, "format": enum(device.info.ScreenFormat), "viewFormats": []any{enum(format)}})
	c.device, c.format, c.viewDescriptor = device, format, js.ValueOf(dict{"label": "screen", "format": enum(format)})
}

// Present implements driver.Surface. The browser shows the image when it next paints.
func (c *Canvas) Present() error {
	if c.view == 0 {
		return errors.New("the canvas has no acquired image to present")
	}
	c.release()
	return nil
}

func (c *Canvas) release() {
	if c.view != 0 {
		c.device.Release(driver.KindView, c.view)
		c.view = 0
	}
}

// Animate calls draw before each repaint of the page, with the time since the
// first call, until draw returns an error or ctx ends. It returns that error.
//
// draw runs on the caller's goroutine, within the requestAnimationFrame
// callback. It may wait, as for a readback; the callback then returns early.
func Animate(ctx context.Context, draw func(elapsed time.Duration) error) error {
	// Go returns from a callback only once every goroutine is parked.
	ticks := make(chan float64, 1)
	tick := js.FuncOf(func(_ js.Value, args []js.Value) any {
		ticks <- args[0].Float()
		return nil
	})
	defer tick.Release()
	for first := -1.0; ctx.Err() == nil; {
		request := js.Global().Call("requestAnimationFrame", tick)
		select {
		case <-ctx.Done():
			js.Global().Call("cancelAnimationFrame", request)
		case now := <-ticks:
			if first < 0 {
				first = now
			}
			if err := draw(time.Duration((now - first) * float64(time.Millisecond))); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
