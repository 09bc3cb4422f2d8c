//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// lavapipeVersion is the release of Mesa's software GPU that `make setup` installs.
const lavapipeVersion = "26.2.3"

// soundMesa is the first major release that is known to have none of the faults of 22.3.
const soundMesa = 26

// tuneLavapipe switches off a shortcut of the rasteriser that draws some greys red on bgra8unorm.
var tuneLavapipe = sync.OnceFunc(func() {
	if runtime.GOOS == "linux" {
		wgpu.AppendEnv("LP_PERF", "no_rast_linear", ",")
	}
})

var lavapipeOffered sync.Once

// offerLavapipe adds the lavapipe of `make setup` to the system's Vulkan drivers, and reports whether
// this call added it. Vulkan's loader ignores the addition where the user has set VK_DRIVER_FILES.
func offerLavapipe() (added bool) {
	lavapipeOffered.Do(func() {
		cache, err := os.UserCacheDir()
		if err != nil {
			return
		}
		folder := filepath.Join(cache, "wgslgen", "lavapipe-"+lavapipeVersion, "share", "vulkan", "icd.d")
		manifests, _ := os.ReadDir(folder)
		for _, manifest := range manifests {
			wgpu.AppendEnv("VK_ADD_DRIVER_FILES", filepath.Join(folder, manifest.Name()), ":")
			added = true
		}
	})
	return added
}

// mayHaveHardware looks for a GPU's device file, and so loads no driver. The order of loading
// matters: our lavapipe brings its own C++ library, which a real GPU's driver should not get,
// and it may not load beside the system's.
func mayHaveHardware() bool {
	return runtime.GOOS != "linux" || slices.ContainsFunc([]string{"/dev/dri/renderD*", "/dev/nvidia[0-9]*", "/dev/dxg"}, func(pattern string) bool {
		files, _ := filepath.Glob(pattern)
		return len(files) > 0
	})
}

// lavapipeRelease returns the major and minor release of a lavapipe, and zeros for any other GPU.
func (g GPU) lavapipeRelease() (major, minor int) {
	if strings.HasPrefix(g.Name, "llvmpipe") {
		_, _ = fmt.Sscanf(g.Driver, "Mesa %d.%d", &major, &minor) // one that does not say counts as the oldest
		major = max(major, 1)
	}
	return major, minor
}

// mostOffsets is how many groups a frame may set with dynamic offsets on a lavapipe after 22.3. That
// maps memory for each until the frame ends, and crashes at Linux's default limit of 65,530 mappings.
const mostOffsets = 50_000

func (e *encoder) countOffsets(groups int) {
	if e.offsets += groups; e.offsets > mostOffsets && e.device.mapsOffsets {
		e.failf("the frame has more than %d draws or dispatches with dynamic offsets, which would crash lavapipe: "+
			"spread them over several frames, or give them instance data", mostOffsets)
	}
}
