//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// Open returns a *Device.
func (o Driver) Open(ctx context.Context) (driver.Device, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	o, err := o.prepare()
	if err != nil {
		return nil, err
	}
	instance, chosen, err := o.findAdapter()
	if err != nil {
		return nil, err
	}
	d := &Device{
		opener: o, instance: instance, adapter: chosen.object,
		objects: map[driver.Handle]*object{}, reads: map[driver.Handle]*read{}, surfaces: map[*Surface]bool{},
	}
	d.encoder.device = d
	if err := d.requestDevice(o.Portable); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the GPU %q: %w", chosen.Name, err), d.Close())
	}
	d.describe(chosen.GPU)
	if !o.Portable {
		d.findFormatFeatures()
	}
	slices.Sort(d.info.Features)
	return d, nil
}

// OpenSpare opens another device on the same GPU. wgpu-native gives up a device for good when Vulkan fails to make a pipeline.
func (d *Device) OpenSpare(ctx context.Context) (driver.Device, error) { return d.opener.Open(ctx) }

func (d *Device) requestDevice(portable bool) (err error) {
	descriptor := wgpu.DeviceDescriptor{RequiredLimits: new(wgpu.Limits)}
	if portable {
		setDefaults(descriptor.RequiredLimits)
	} else {
		var features []uint32
		features, d.info.Features = offeredFeatures(d.adapter)
		descriptor.RequiredFeatureCount, descriptor.RequiredFeatures = wgpu.Array(features)
		wgpu.C.AdapterGetLimits.Call(d.adapter, uintptr(unsafe.Pointer(descriptor.RequiredLimits)))
	}
	descriptor.DeviceLostCallbackInfo, descriptor.UncapturedErrorCallbackInfo = d.faults.listen()

	var answer wgpu.Event // which comes before the call returns
	listener := wgpu.Listen(func(e wgpu.Event) { answer = e })
	defer listener.Stop()
	wgpu.RequestDevice(d.adapter, &descriptor, listener.OnRequest())
	d.device = answer.Object
	if d.device == 0 {
		return refusal(answer.Message)
	}
	d.queue = wgpu.C.DeviceGetQueue.Call(d.device)
	return nil
}

func (d *Device) describe(gpu GPU) {
	limits := new(wgpu.Limits)
	wgpu.C.DeviceGetLimits.Call(d.device, uintptr(unsafe.Pointer(limits)))
	major, _ := gpu.lavapipeRelease()
	d.mapsGroups, d.submitsInTurn = major > 22, major != 0
	d.resolvesEarly = gpu.Backend == "metal" // gfx-rs/wgpu#9414
	known := limitsOf(limits)
	if gpu.Backend == "metal" {
		// The vertex stage has 16 slots for its vertex, uniform and storage buffers, and the library takes one.
		known["maxBuffersInVertexStage"] = 15
	}
	d.info = driver.Info{
		Name: gpu.Name, Backend: gpu.Backend,
		Capabilities:    desc.Capabilities{Features: append(d.info.Features, languageFeatures...), Limits: known, Quirks: gpu.quirks()},
		ScreenFormat:    screenFormat,
		TimestampPeriod: float64(wgpu.TimestampPeriod(d.queue)),
		MultiDraw:       driver.MultiDrawOneCall,
		Twins:           true,
	}
	if d.info.Has("subgroups") {
		d.info.SubgroupMinSize, d.info.SubgroupMaxSize = gpu.subgroupSizes()
	}
}

const nvidia = 0x10de

func (g GPU) quirks() desc.Quirks {
	quirks := desc.ReadStorageIsExclusive // gfx-rs/wgpu#8490
	quirks |= desc.WantsNativeEdits | desc.LacksBGRAVertices
	if major, _ := g.lavapipeRelease(); major != 0 && major < soundMesa {
		quirks |= desc.IndirectIgnoresIndexOffset
	}
	if g.Backend == "d3d12" {
		quirks |= desc.StencilReadsWrong // it arrives in green: gfx-rs/wgpu#6620
	}
	if g.Backend == "vulkan" && g.Vendor == nvidia {
		quirks |= desc.StencilUploadsStray // seen with driver 580, after uploads to other textures
	}
	return quirks
}

// eachLimit visits the fields of the limits, with the value that leaves each undefined: all ones, in its own width.
func eachLimit(limits *wgpu.Limits, visit func(name desc.Limit, value reflect.Value, undefined uint64)) {
	for field, value := range reflect.ValueOf(limits).Elem().Fields() {
		if value.Kind() != reflect.Uintptr {
			visit(desc.Limit("m"+field.Name[1:]), value, math.MaxUint64>>(64-field.Type.Bits()))
		}
	}
}

// setDefaults fills in WebGPU's default limits. Where desc has none, the library's own default is the same.
func setDefaults(limits *wgpu.Limits) {
	eachLimit(limits, func(name desc.Limit, value reflect.Value, undefined uint64) {
		value.SetUint(uint64(desc.Limits{}.Get(name)))
		if value.IsZero() {
			value.SetUint(undefined)
		}
	})
}

func limitsOf(limits *wgpu.Limits) desc.Limits {
	// The library counts components between stages, where WebGPU counts variables, and cannot be asked for more.
	known := desc.Limits{"maxInterStageShaderComponents": 60}
	eachLimit(limits, func(name desc.Limit, value reflect.Value, undefined uint64) {
		if n := value.Uint(); n != 0 && n != undefined {
			known[name] = int64(min(n, math.MaxInt64))
		}
	})
	return known
}
