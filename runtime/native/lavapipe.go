//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// soundMesa is the first major release that is known to have none of the faults of 22.3.
const soundMesa = 26

// tuneLavapipe switches off a shortcut of the rasteriser that draws some greys red on bgra8unorm.
var tuneLavapipe = sync.OnceFunc(func() {
	if runtime.GOOS == "linux" {
		wgpu.AppendEnv("LP_PERF", "no_rast_linear", ",")
	}
})

var lavapipeOffered sync.Once

// offerLavapipe adds the lavapipe of `wgslgen setup` to the system's Vulkan drivers, and reports whether
// this call added it. Vulkan's loader ignores the addition where the user has set VK_DRIVER_FILES.
func offerLavapipe() (added bool) {
	lavapipeOffered.Do(func() {
		cache, err := wgpulib.Cache()
		if err != nil {
			return
		}
		prefix := filepath.Join(cache, wgpulib.LavapipeFolder)
		for _, manifest := range wgpulib.Manifests(prefix) {
			wgpu.AppendEnv("VK_ADD_DRIVER_FILES", manifest, ":")
			added = true
		}
		// The library asks for Vulkan's loader by its name, which also finds one that is loaded already.
		const loader = "libvulkan.so.1"
		if !added {
			return
		} else if _, err := wgpulib.OpenAny(loader); err != nil {
			_, _ = wgpulib.OpenAny(filepath.Join(prefix, "lib", loader)) // without either, no GPU is found
		}
	})
	return added
}

// lavapipeRelease returns the major and minor release of a lavapipe, and zeros for any other GPU.
func (g GPU) lavapipeRelease() (major, minor int) {
	if strings.HasPrefix(g.Name, "llvmpipe") {
		_, _ = fmt.Sscanf(g.Driver, "Mesa %d.%d", &major, &minor) // one that does not say counts as the oldest
		major = max(major, 1)
	}
	return major, minor
}

// endsLoopsEarly reports whether a GPU may end every loop after 65,535 iterations, which nothing works round.
func (g GPU) endsLoopsEarly() bool {
	major, _ := g.lavapipeRelease()
	return major != 0 && major < soundMesa
}
