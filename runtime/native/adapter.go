//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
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
	"or on Linux run `wgslgen setup` for a software one. `wgslgen doctor` says what is missing")

var surveys atomic.Int64

func (o Driver) newSurvey() survey {
	if surveys.Add(1) == 2 {
		// This one is never released, so that the system's GPU driver stays
		// loaded. NVIDIA's cannot be loaded more than a few dozen times in a process.
		o.newInstance()
	}
	s := survey{instance: o.newInstance()}
	const most = 256 // the library counts only by making adapters, and cannot be told a capacity
	objects := new([most]wgpu.Object)
	count := wgpu.C.InstanceEnumerateAdapters.Call(s.instance, 0, uintptr(unsafe.Pointer(objects)))
	for _, object := range objects[:count] {
		s.adapters = append(s.adapters, adapter{describeGPU(object), object})
	}
	return s
}

func describeGPU(adapter wgpu.Object) GPU {
	info := new(wgpu.AdapterInfo)
	wgpu.C.AdapterGetInfo.Call(adapter, uintptr(unsafe.Pointer(info)))
	defer wgpu.FreeAdapterInfo(*info)
	gpu := GPU{Name: info.Device.String(), Driver: info.Description.String(), Backend: wgpu.BackendType.Spelling(info.BackendType), Kind: Unknown, Vendor: info.VendorID}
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

// presenters returns the adapters that can draw on the desktop's windows. Only
// on Linux do GPUs differ in that, and the root window of X11, or of XWayland,
// stands for the windows to come. With no display it returns none.
func (s survey) presenters() map[wgpu.Object]bool {
	display, root := wgpu.RootWindow()
	if display == 0 {
		return nil
	}
	surface := X11(display, root).newSurface(s.instance)
	defer wgpu.C.SurfaceRelease.Call(surface)
	can := map[wgpu.Object]bool{}
	for _, a := range s.adapters {
		can[a.object] = len(offerOf(surface, a.object).formats) > 0
	}
	return can
}

func (o Driver) asksFor(g GPU) bool {
	return (!o.Software || g.Kind == Software) && strings.Contains(strings.ToLower(g.Name), strings.ToLower(o.Name))
}

// rank returns the adapters that the driver may take, the best first: a real GPU, then one
// that can present, then the kind that is preferred, and of two lavapipes the newer.
func (o Driver) rank(adapters []adapter, presents map[wgpu.Object]bool) []adapter {
	kinds := []Kind{Discrete, Integrated, Unknown, Software}
	if o.LowPower {
		kinds[0], kinds[1] = Integrated, Discrete
	}
	key := func(a adapter) []int {
		major, minor := a.lavapipeRelease()
		return []int{int(wgpu.BoolOf(a.Kind == Software)), int(wgpu.BoolOf(!presents[a.object])), slices.Index(kinds, a.Kind), -major, -minor}
	}
	adapters = slices.DeleteFunc(slices.Clone(adapters), func(a adapter) bool {
		return !o.asksFor(a.GPU) || a.endsLoopsEarly() && !o.AllowFaulty
	})
	slices.SortStableFunc(adapters, func(a, b adapter) int { return slices.Compare(key(a), key(b)) })
	return adapters
}

// candidates surveys the machine and ranks what it finds. Our lavapipe is loaded only where it may be taken:
// it brings its own C++ library, which a real GPU's driver should not get, and it may not load beside the system's.
func (o Driver) candidates() (survey, []adapter) {
	tuneLavapipe()
	if o.Software || !wgpulib.MayHaveHardware() {
		offerLavapipe()
	}
	s := o.newSurvey()
	ranked := o.rank(s.adapters, nil)
	if (len(ranked) == 0 || ranked[0].Kind == Software) && offerLavapipe() {
		s.release()
		s = o.newSurvey()
		ranked = o.rank(s.adapters, nil)
	}
	if len(ranked) > 1 && ranked[1].Kind != Software {
		ranked = o.rank(s.adapters, s.presenters())
	}
	return s, ranked
}

// GPUs lists the GPUs that the driver may take. Open takes the first.
func (o Driver) GPUs() ([]GPU, error) {
	o, err := o.prepare()
	if err != nil {
		return nil, err
	}
	s, ranked := o.candidates()
	defer s.release()
	gpus := make([]GPU, len(ranked))
	for i, a := range ranked {
		gpus[i] = a.GPU
	}
	return gpus, nil
}

func (o Driver) findAdapter() (instance wgpu.Object, chosen adapter, err error) {
	s, ranked := o.candidates()
	if len(ranked) > 0 {
		s.keep(ranked[0].object)
		return s.instance, ranked[0], nil
	}
	s.release()
	return 0, chosen, o.whyNone(s.adapters)
}

// whyNone says why the driver takes none of some adapters.
func (o Driver) whyNone(adapters []adapter) error {
	switch {
	case len(adapters) > 0:
	case o.Backend == "d3d12" && o.DXC != "":
		return fmt.Errorf("the back end d3d12 has no GPU, or cannot load %s", o.DXC)
	case o.Backend != "":
		return fmt.Errorf("the back end %s has no GPU on this machine", o.Backend)
	default:
		return errNoGPU
	}
	wanted, found := "GPU", make([]string, len(adapters))
	if o.Software {
		wanted = "software GPU"
	}
	if o.Name != "" {
		wanted += fmt.Sprintf(" with %q in its name", o.Name)
	}
	for i, a := range adapters {
		if o.asksFor(a.GPU) {
			return fmt.Errorf("the lavapipe of %s is not taken, as before Mesa %d it may end loops after 65,535 iterations, with wrong results: "+
				"run `wgslgen setup` for a newer one, or accept that with WGSLGEN_ALLOW_FAULTY=1 or the AllowFaulty of native.Driver", a.Driver, soundMesa)
		}
		found[i] = fmt.Sprintf("%q (%s)", a.Name, a.Kind)
	}
	return fmt.Errorf("there is no %s: this machine has %s", wanted, strings.Join(found, ", "))
}
