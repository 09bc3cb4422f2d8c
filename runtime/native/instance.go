//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// backends leaves out OpenGL: there the library refuses some valid frames and draws others wrongly.
var backends = map[string]uint64{
	"":       wgpu.InstanceBackendPrimary,
	"vulkan": wgpu.InstanceBackendVulkan,
	"metal":  wgpu.InstanceBackendMetal,
	"d3d12":  wgpu.InstanceBackendDX12,
}

// prepare loads the library, and returns the driver with the environment's settings in place of those that it lacks.
func (o Driver) prepare() (Driver, error) {
	o.Backend, o.DXC = cmp.Or(o.Backend, os.Getenv("WGSLGEN_BACKEND")), cmp.Or(o.DXC, os.Getenv("WGSLGEN_DXC"))
	o.AllowFaulty = o.AllowFaulty || os.Getenv("WGSLGEN_ALLOW_FAULTY") == "1"
	if backends[o.Backend] == 0 {
		return o, fmt.Errorf("%q is not a back end: set the Backend of native.Driver, or WGSLGEN_BACKEND, to vulkan, metal or d3d12", o.Backend)
	}
	// The library would leave Direct3D 12 out and say nothing. A bare name is for Windows to find.
	if runtime.GOOS == "windows" && o.DXC != "" && filepath.Base(o.DXC) != o.DXC {
		if _, err := os.Stat(o.DXC); err != nil {
			return o, fmt.Errorf("the shader compiler DXC: %w", err)
		}
	}
	_, err := wgpu.Load()
	return o, err
}

func (o Driver) newInstance() wgpu.Object {
	return wgpu.C.CreateInstance.Call(uintptr(unsafe.Pointer(&wgpu.InstanceDescriptor{NextInChain: o.extras()})))
}

// extras sets no flag, since with any a multi-draw on Direct3D 12 loses its first instance (gfx-rs/wgpu#8213).
func (o Driver) extras() *wgpu.InstanceExtras {
	extras := &wgpu.InstanceExtras{Chain: wgpu.ChainedStruct{SType: wgpu.STypeInstanceExtras}, Backends: backends[o.Backend]}
	if o.DXC != "" {
		extras.Dx12ShaderCompiler, extras.DxcPath, extras.DxcMaxShaderModel = wgpu.Dx12CompilerDxc, wgpu.View(o.DXC), wgpu.DxcMaxShaderModelV66
	}
	if o.DirectComposition {
		extras.Dx12PresentationSystem = wgpu.Dx12SwapchainKindDxgiFromVisual
	}
	return extras
}
