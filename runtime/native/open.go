//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// languageFeatures is what this version's WGSL has. The library cannot be
// asked, so a test tries each feature of the specification.
var languageFeatures = []desc.Feature{
	"packed_4x8_integer_dot_product",
	"pointer_composite_access",
	"readonly_and_readwrite_storage_textures",
}

// Open returns a *Device with every standard feature and the best limits of its GPU.
func (Driver) Open(ctx context.Context) (driver.Device, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if _, err := wgpu.Load(); err != nil {
		return nil, err
	}
	d := &Device{objects: map[driver.Handle]*object{}, surfaces: map[*Surface]bool{}}
	d.encoder.device = d
	if err := d.findAdapter(); err != nil {
		return nil, fmt.Errorf("no GPU was found: install its Vulkan, Metal or Direct3D 12 driver, "+
			"or Mesa's lavapipe (mesa-vulkan-drivers) to run without one: %w", err)
	}
	if err := d.requestDevice(); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the GPU: %w", err), d.Close())
	}
	d.describe()
	return d, nil
}

var opens atomic.Int64

func newInstance() wgpu.Object {
	extras := wgpu.InstanceExtras{Chain: wgpu.ChainedStruct{SType: wgpu.STypeInstanceExtras}, Backends: wgpu.InstanceBackendPrimary}
	return wgpu.C.CreateInstance.Call(uintptr(unsafe.Pointer(&wgpu.InstanceDescriptor{NextInChain: &extras})))
}

// findAdapter gives each device an instance of its own, so that Close frees
// all that the library holds for it. OpenGL is left out: there the library
// refuses some valid frames and draws others wrongly.
func (d *Device) findAdapter() (err error) {
	if opens.Add(1) == 2 {
		// This one is never released, so that the system's GPU driver stays
		// loaded. NVIDIA's cannot be loaded more than a few dozen times in a process.
		newInstance()
	}
	d.instance = newInstance()
	options := wgpu.RequestAdapterOptions{FeatureLevel: wgpu.FeatureLevelCore, PowerPreference: wgpu.PowerPreferenceHighPerformance}
	d.adapter, err = request(func(callback wgpu.CallbackInfo) { wgpu.RequestAdapter(d.instance, &options, callback) })
	if err != nil {
		wgpu.C.InstanceRelease.Call(d.instance)
	}
	return err
}

func (d *Device) requestDevice() (err error) {
	var features []uint32
	for _, name := range slices.Sorted(maps.Keys(wgpu.FeatureName.Values)) {
		if value := wgpu.FeatureName.Values[name]; uint32(wgpu.C.AdapterHasFeature.Call(d.adapter, uintptr(value))) != 0 {
			features = append(features, value)
			d.info.Features = append(d.info.Features, desc.Feature(name))
		}
	}
	descriptor := wgpu.DeviceDescriptor{RequiredLimits: new(wgpu.Limits)}
	descriptor.RequiredFeatureCount, descriptor.RequiredFeatures = wgpu.Array(features)
	wgpu.C.AdapterGetLimits.Call(d.adapter, uintptr(unsafe.Pointer(descriptor.RequiredLimits)))
	descriptor.DeviceLostCallbackInfo, descriptor.UncapturedErrorCallbackInfo = d.faults.listen()

	d.device, err = request(func(callback wgpu.CallbackInfo) { wgpu.RequestDevice(d.adapter, &descriptor, callback) })
	if err == nil {
		d.queue = wgpu.C.DeviceGetQueue.Call(d.device)
	}
	return err
}

// request makes a call whose callback runs before it returns.
func request(call func(wgpu.CallbackInfo)) (wgpu.Object, error) {
	var answer wgpu.Event
	listener := wgpu.Listen(func(e wgpu.Event) { answer = e })
	defer listener.Stop()
	call(listener.OnRequest())
	if answer.Object == 0 {
		return 0, refusal(answer.Message)
	}
	return answer.Object, nil
}

func (d *Device) describe() {
	adapter := new(wgpu.AdapterInfo)
	wgpu.C.AdapterGetInfo.Call(d.adapter, uintptr(unsafe.Pointer(adapter)))
	defer wgpu.FreeAdapterInfo(*adapter)
	d.info.Name = adapter.Device.String()
	d.info.Backend = wgpu.BackendType.Spelling(adapter.BackendType)
	d.info.ScreenFormat = "bgra8unorm"
	d.info.TimestampPeriod = float64(wgpu.TimestampPeriod(d.queue))
	d.info.Features = append(d.info.Features, languageFeatures...)

	limits := new(wgpu.Limits)
	wgpu.C.DeviceGetLimits.Call(d.device, uintptr(unsafe.Pointer(limits)))
	d.info.Limits = desc.Limits{}
	for field, value := range reflect.ValueOf(*limits).Fields() {
		if n := value.Uint(); n != 0 && n != wgpu.Undefined { // else the library does not know it
			d.info.Limits[desc.Limit("m"+field.Name[1:])] = int64(min(n, math.MaxInt64))
		}
	}
}
