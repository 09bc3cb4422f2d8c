package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// ErrNoWebGPU is wrapped by the error of Open where the browser offers no WebGPU.
var ErrNoWebGPU = errors.New("WebGPU is not available")

// Driver opens the browser's GPU.
type Driver struct {
	// LowPower prefers an integrated GPU to the fastest one.
	LowPower bool
	// Software takes the browser's fallback adapter, which runs on the CPU.
	Software bool
	// Portable gives the device WebGPU's default limits and no optional device
	// feature, so that a program that would fail elsewhere fails here too.
	Portable bool
	// Compatibility takes WebGPU's compatibility mode even on a GPU that can do more, to test
	// that a program runs on those that cannot. Without it, that mode is the last resort.
	Compatibility bool
}

// Open returns a *Device, by default with every feature and the best limits on offer.
func (o Driver) Open(ctx context.Context) (driver.Device, error) {
	gpu, err := navigatorGPU()
	if err != nil {
		return nil, err
	}
	script, err := glue()
	if err != nil {
		return nil, err
	}
	adapter, err := o.requestAdapter(ctx, gpu)
	if err == nil && !adapter.Truthy() && !o.Compatibility {
		o.Compatibility = true
		adapter, err = o.requestAdapter(ctx, gpu)
	}
	if err != nil {
		return nil, fmt.Errorf("requesting a WebGPU adapter: %w", err)
	}
	if !adapter.Truthy() && o.Software {
		return nil, fmt.Errorf("%w on a software adapter: the browser has none", ErrNoWebGPU)
	}
	if !adapter.Truthy() {
		return nil, fmt.Errorf("%w: the browser has no adapter for this GPU; turn on hardware acceleration, or update the graphics driver", ErrNoWebGPU)
	}
	descriptor := dict{}
	if !o.Portable {
		limits := dict{}
		for name, value := range limitsOf(adapter) {
			limits[string(name)] = value
		}
		features := slices.DeleteFunc(texts[desc.Feature](adapter.Get("features")), func(f desc.Feature) bool { return o.Compatibility && f == coreFeature })
		descriptor = dict{"requiredFeatures": array(features, enum), "requiredLimits": limits}
	}
	raw, err := await(ctx, adapter.Call("requestDevice", descriptor))
	if err != nil {
		return nil, fmt.Errorf("requesting a WebGPU device: %w", err)
	}
	// A browser that has no compatibility mode gives a core device.
	restricted := o.Compatibility && !raw.Get("features").Call("has", coreFeature).Bool()
	screen := desc.Format(gpu.Call("getPreferredCanvasFormat").String())
	if restricted {
		screen = "rgba8unorm" // the other has no sRGB form there
	}
	d := newDevice(raw, script.Call("bind", raw, driver.PassesPerSubmission), driver.Info{
		Name:    nameOf(adapter),
		Backend: "browser",
		Capabilities: desc.Capabilities{
			Features: slices.Concat(texts[desc.Feature](raw.Get("features")), texts[desc.Feature](gpu.Get("wgslLanguageFeatures"))),
			Limits:   limitsOf(raw),
			Quirks:   quirks(),
		},
		ScreenFormat:    screen,
		TimestampPeriod: 1,
		MultiDraw:       driver.MultiDrawLoop,
		Twins:           !restricted,
	})
	if about := adapter.Get("info"); d.info.Has("subgroups") {
		d.info.SubgroupMinSize, d.info.SubgroupMaxSize = about.Get("subgroupMinSize").Int(), about.Get("subgroupMaxSize").Int()
	}
	able, err := await(ctx, d.glue.Call("readOnlyBundles"))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("trying the WebGPU device: %w", err), d.Close())
	}
	d.readOnlyBundles = able.Bool()
	return d, nil
}

// coreFeature lifts a device out of compatibility mode.
const coreFeature = "core-features-and-limits"

func (o Driver) requestAdapter(ctx context.Context, gpu js.Value) (js.Value, error) {
	options := dict{"powerPreference": "high-performance", "forceFallbackAdapter": o.Software}
	if o.LowPower {
		options["powerPreference"] = "low-power"
	}
	if o.Compatibility {
		options["featureLevel"] = "compatibility"
	}
	return await(ctx, gpu.Call("requestAdapter", options))
}

func navigatorGPU() (js.Value, error) {
	if navigator := js.Global().Get("navigator"); navigator.Truthy() && navigator.Get("gpu").Truthy() {
		return navigator.Get("gpu"), nil
	}
	if js.Global().Get("isSecureContext").Equal(js.ValueOf(false)) {
		return js.Undefined(), fmt.Errorf("%w on an insecure page: serve it over HTTPS or from localhost", ErrNoWebGPU)
	}
	return js.Undefined(), fmt.Errorf("%w in this browser: update it, or turn WebGPU on in its settings", ErrNoWebGPU)
}

// limitsOf returns the limits of an adapter or a device.
func limitsOf(owner js.Value) desc.Limits {
	object, supported, limits := js.Global().Get("Object"), owner.Get("limits"), desc.Limits{}
	for _, name := range texts[desc.Limit](object.Call("keys", object.Call("getPrototypeOf", supported))) {
		if value := supported.Get(string(name)); value.Type() == js.TypeNumber {
			limits[name] = int64(value.Float())
		}
	}
	return limits
}

func nameOf(adapter js.Value) string {
	var words []string
	if info := adapter.Get("info"); info.Truthy() {
		for _, field := range []string{"vendor", "architecture", "description"} {
			if word := info.Get(field); word.Truthy() {
				words = append(words, word.String())
			}
		}
	}
	return cmp.Or(strings.Join(words, " "), "WebGPU")
}
