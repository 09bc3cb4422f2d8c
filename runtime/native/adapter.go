//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// adapter is a GPU with the library's object for it.
type adapter struct {
	GPU
	object wgpu.Object
}

// survey is an instance and its adapters. Each device has an instance of its
// own, so that Close frees all that the library holds for it.
type survey struct {
	instance wgpu.Object
	adapters []adapter
}

var errNoGPU = errors.New("no GPU was found: install its Vulkan, Metal or Direct3D 12 driver, " +
	"or Mesa's lavapipe (`make setup`, or mesa-vulkan-drivers) to run without one")

// findAdapters surveys the system's GPUs, and our lavapipe unless a real one will be taken.
func findAdapters() survey {
	tuneLavapipe()
	if !mayHaveHardware() {
		offerLavapipe()
		return newSurvey()
	}
	s := newSurvey()
	if !slices.ContainsFunc(s.adapters, func(a adapter) bool { return a.Kind != Software }) && offerLavapipe() {
		s.release()
		return newSurvey()
	}
	return s
}

var surveys atomic.Int64

func newSurvey() survey {
	if surveys.Add(1) == 2 {
		// This one is never released, so that the system's GPU driver stays
		// loaded. NVIDIA's cannot be loaded more than a few dozen times in a process.
		newInstance()
	}
	s := survey{instance: newInstance()}
	const most = 256 // the library counts only by making adapters, and cannot be told a capacity
	objects := new([most]wgpu.Object)
	count := wgpu.C.InstanceEnumerateAdapters.Call(s.instance, 0, uintptr(unsafe.Pointer(objects)))
	for _, object := range objects[:count] {
		s.adapters = append(s.adapters, adapter{describeGPU(object), object})
	}
	return s
}

// newInstance leaves out OpenGL: there the library refuses some valid frames and draws others wrongly.
func newInstance() wgpu.Object {
	extras := wgpu.InstanceExtras{Chain: wgpu.ChainedStruct{SType: wgpu.STypeInstanceExtras}, Backends: wgpu.InstanceBackendPrimary}
	return wgpu.C.CreateInstance.Call(uintptr(unsafe.Pointer(&wgpu.InstanceDescriptor{NextInChain: &extras})))
}

func describeGPU(adapter wgpu.Object) GPU {
	info := new(wgpu.AdapterInfo)
	wgpu.C.AdapterGetInfo.Call(adapter, uintptr(unsafe.Pointer(info)))
	defer wgpu.FreeAdapterInfo(*info)
	gpu := GPU{Name: info.Device.String(), Driver: info.Description.String(), Backend: wgpu.BackendType.Spelling(info.BackendType), Kind: Unknown}
	switch info.AdapterType {
	case wgpu.AdapterTypeDiscreteGPU:
		gpu.Kind = Discrete
	case wgpu.AdapterTypeIntegratedGPU:
		gpu.Kind = Integrated
	case wgpu.AdapterTypeCPU:
		gpu.Kind = Software
	}
	return gpu
}

// keep releases all adapters but one, and leaves that and the instance to the caller.
func (s survey) keep(kept wgpu.Object) {
	for _, a := range s.adapters {
		if a.object != kept {
			wgpu.C.AdapterRelease.Call(a.object)
		}
	}
}

func (s survey) release() {
	s.keep(0)
	wgpu.C.InstanceRelease.Call(s.instance)
}

// compareGPUs puts the better first: by kind, and of two lavapipes the newer.
func compareGPUs(a, b GPU) int {
	kinds := []Kind{Discrete, Integrated, Unknown, Software}
	aMajor, aMinor := a.lavapipeRelease()
	bMajor, bMinor := b.lavapipeRelease()
	return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), bMajor-aMajor, bMinor-aMinor)
}

func (d *Device) findAdapter() error {
	s := findAdapters()
	if len(s.adapters) == 0 {
		s.release()
		return errNoGPU
	}
	best := slices.MinFunc(s.adapters, func(a, b adapter) int { return compareGPUs(a.GPU, b.GPU) })
	s.keep(best.object)
	d.instance, d.adapter = s.instance, best.object
	d.info.Name, d.info.Backend, d.info.Quirks = best.Name, best.Backend, best.quirks()
	return nil
}
