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
		return nil, err
	}
	if err := d.requestDevice(); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the GPU: %w", err), d.Close())
	}
	d.describe()
	return d, nil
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
