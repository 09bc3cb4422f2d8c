//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"
	"math/bits"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
	"github.com/wgslgen/wgslgen/runtime/driver"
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

// mostMappings is how many memory mappings a device may take on a lavapipe after 22.3, which crashes at Linux's
// default limit of 65,530. Each bind group has one, and another each time that a frame sets it with dynamic offsets.
const mostMappings = 60_000

// needMappings checks that the device has room for more mappings.
func (c *checker) needMappings(more int, advice string) {
	if d := c.device; d.mapsGroups && d.mappings+more > mostMappings {
		c.failf("lavapipe would crash with more than %d memory mappings, of which buffers and bind groups have %d: %s", mostMappings, d.mappings, advice)
	}
}

// createMapped is create for an object that has some mappings until it is released.
func (d *Device) createMapped(kind driver.Kind, label string, mappings int, run func(*checker) (driver.Handle, error)) (driver.Handle, error) {
	return d.create(kind, label, func(c *checker) (driver.Handle, error) {
		c.needMappings(mappings, "close the buffers that are not needed, or join small ones into arrays")
		h, err := run(c)
		if err == nil {
			d.objects[h].mappings, d.mappings = mappings, d.mappings+mappings
		}
		return h, err
	})
}

// mappingsOf counts the bind groups with which the library checks a buffer's indirect arguments.
func mappingsOf(b driver.Buffer) int {
	if b.Usage&driver.BufferIndirect == 0 {
		return 0
	}
	return 2
}

func (e *encoder) countOffsets(groups int) {
	e.offsets += groups
	e.needMappings(e.offsets, "spread the frame's indirect dispatches, and its draws and dispatches with dynamic offsets, over several frames")
}

func (e *encoder) countGroup(c *driver.Command) {
	slot := uint32(1) << c.Slot
	e.offsetSlots &^= slot
	if c.Count > 0 {
		e.offsetSlots |= slot
		e.countOffsets(1)
	}
}

// countIndirectDispatch counts the group with which the library checks the arguments, and those that it then sets again.
func (e *encoder) countIndirectDispatch() { e.countOffsets(1 + bits.OnesCount32(e.offsetSlots)) }
