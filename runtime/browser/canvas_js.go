package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/handles"
)

// Canvas is a canvas that frames are rendered to. It implements driver.Surface,
// driver.TwinSurface and driver.HDRSurface, for one goroutine at a time.
type Canvas struct {
	element, context js.Value
	script, size     js.Value // glue.js, and the result of its measure
	transparent      bool

	configured configuration
	linear     js.Value         // if the configuration needs one, the result of linearScreen in glue.js
	formats    [2]js.Value      // the descriptors of the views
	views      [2]driver.Handle // of the acquired image: in the configured format, and in its twin
}

type configuration struct {
	device             *Device
	format             desc.Format
	twins, transparent bool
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
	c := &Canvas{element: element, script: script}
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

// SetTransparent says whether later frames let the page show through, by their premultiplied alpha.
func (c *Canvas) SetTransparent(transparent bool) { c.transparent = transparent }

// HasHDR reports whether the display has a high dynamic range, and the browser lets a canvas use it.
func (c *Canvas) HasHDR(on driver.Device) (has bool) {
	device, ok := on.(*Device)
	return ok && device.call(func() {
		if global := js.Global(); global.Get("matchMedia").Truthy() && global.Call("matchMedia", "(dynamic-range: high)").Get("matches").Bool() {
			trial := global.Get("OffscreenCanvas").New(1, 1).Call("getContext", "webgpu")
			trial.Call("configure", configuration{device: device, format: driver.HDRFormat}.descriptor())
			mapping := trial.Call("getConfiguration").Get("toneMapping")
			has = mapping.Truthy() && mapping.Get("mode").String() == "extended"
		}
	}) == nil && has
}

// Acquire implements driver.Surface. The image lasts until the program next
// waits for the browser, so it must be submitted before that.
func (c *Canvas) Acquire(on driver.Device, format desc.Format, width, height int) (driver.Handle, error) {
	err := c.acquire(on, configuration{format: format}, width, height)
	return c.views[0], err
}

// AcquireTwins implements driver.TwinSurface.
func (c *Canvas) AcquireTwins(on driver.Device, width, height int) (plain, srgb driver.Handle, err error) {
	err = c.acquire(on, configuration{format: on.Info().ScreenFormat, twins: true}, width, height)
	return c.views[0], c.views[1], err
}

func (c *Canvas) acquire(on driver.Device, want configuration, width, height int) error {
	c.release()
	device, ok := on.(*Device)
	if !ok {
		return fmt.Errorf("a canvas needs a device from browser.Driver, not a %T", on)
	}
	if width <= 0 || height <= 0 {
		return driver.ErrNoImage
	}
	want.device, want.transparent = device, c.transparent
	if want != c.configured {
		err := device.call(func() { c.configure(want) })
		if err != nil && want.format == driver.HDRFormat && !errors.Is(err, driver.ErrLost) { // as in Firefox
			return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
		} else if err != nil {
			return err
		}
	}
	return device.call(func() {
		// Setting a side clears the canvas, even to the value that it has.
		if c.element.Get("width").Int() != width || c.element.Get("height").Int() != height {
			c.element.Set("width", width)
			c.element.Set("height", height)
		}
		from := c.context
		if c.linear.Truthy() {
			from = c.linear
		}
		image := from.Call("getCurrentTexture")
		for i, format := range c.formats {
			if format.Truthy() {
				c.views[i] = device.add(handles.Entry[js.Value]{Kind: driver.KindView, Object: image.Call("createView", format)})
			}
		}
	})
}

func (c *Canvas) configure(want configuration) {
	c.context.Call("configure", want.descriptor())
	if c.linear.Truthy() {
		c.linear.Call("destroy")
	}
	c.configured, c.linear, c.formats = want, js.Undefined(), [2]js.Value{}
	if want.needsLinearScreen() {
		c.linear = c.script.Call("linearScreen", want.device.raw, c.context, enum(want.format), want.transparent)
	}
	for i, format := range want.viewFormats() {
		c.formats[i] = js.ValueOf(dict{"label": "screen", "format": format})
	}
}

// needsLinearScreen reports whether the canvas cannot encode colours itself: in HDR, and where it can have no sRGB view.
func (c configuration) needsLinearScreen() bool {
	return c.format == driver.HDRFormat || !c.device.info.Twins && c.format == driver.Twin(c.device.info.ScreenFormat)
}

func (c configuration) viewFormats() []any {
	if c.twins {
		return []any{enum(c.format), enum(driver.Twin(c.format))}
	}
	return []any{enum(c.format)}
}

func (c configuration) descriptor() dict {
	d := dict{"device": c.device.raw, "format": enum(c.device.info.ScreenFormat)}
	if !c.needsLinearScreen() {
		d["viewFormats"] = c.viewFormats()
	}
	if c.format == driver.HDRFormat {
		d["format"], d["toneMapping"] = driver.HDRFormat, dict{"mode": "extended"}
	}
	if c.transparent {
		d["alphaMode"] = "premultiplied"
	}
	return d
}

// Present implements driver.Surface. The browser shows the image when it next paints.
func (c *Canvas) Present() error {
	if c.views[0] == 0 {
		return errors.New("the canvas has no acquired image to present")
	}
	c.release()
	if !c.linear.Truthy() {
		return nil
	}
	return c.configured.device.call(func() { c.linear.Call("show") })
}

func (c *Canvas) release() {
	for i, view := range c.views {
		if view != 0 {
			c.configured.device.Release(driver.KindView, view)
			c.views[i] = 0
		}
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
